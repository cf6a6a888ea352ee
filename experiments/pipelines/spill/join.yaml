# Each row of TPC-H lineitem with its order.
name: spill_join
sources:
  lineitem:
    columns: {l_orderkey: bigint, l_linenumber: int, l_extendedprice: "decimal(15,2)", l_comment: varchar(44)}
  orders:
    columns: {o_orderkey: bigint, o_orderdate: date, o_comment: varchar(79)}
steps:
  ordered:
    from: lineitem
    join: {with: orders, match: {l_orderkey: o_orderkey}}
tables:
  ordered: {from: ordered}
