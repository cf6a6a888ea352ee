# Nearly every row of TPC-H lineitem is a group of its own.
name: spill_aggregate
sources:
  lineitem:
    columns: {l_partkey: bigint, l_quantity: "decimal(15,2)", l_shipdate: date, l_comment: varchar(44)}
steps:
  by_comment:
    from: lineitem
    aggregate:
      by: [l_comment, l_partkey]
      values: {quantity: sum(l_quantity), last_shipped: max(l_shipdate), items: count(*)}
tables:
  by_comment: {from: by_comment}
