# Fork: one cleaned stream feeds four aggregates.
# Figure 5.10 of the thesis that docs/internals/scheduling.md credits; the numbers are those of its activities.
# SELECTIVITY, from 0 to 1, is the share of lineitem that the first filter keeps.
name: fork
sources:
  lineitem:
    columns:
      l_orderkey: bigint
      l_partkey: bigint
      l_suppkey: bigint
      l_linenumber: int
      l_quantity: decimal(15,2)
      l_extendedprice: decimal(15,2)
      l_discount: decimal(15,2)
      l_tax: decimal(15,2)
      l_returnflag: varchar(1)
      l_linestatus: varchar(1)
      l_shipdate: date
      l_commitdate: date
      l_receiptdate: date
      l_shipinstruct: varchar(25)
      l_shipmode: varchar(10)
      l_comment: varchar(44)
steps:
  with_keys: # 1
    from: lineitem
    filter: >-
      l_partkey is not null and l_orderkey is not null and l_suppkey is not null
      and l_orderkey % 100 < 100 * ${SELECTIVITY:-0.5}
  dated: # 2: a date's key is its digits
    from: with_keys
    derive:
      l_shipdate: year(l_shipdate) * 10000 + month(l_shipdate) * 100 + day(l_shipdate)
      l_receiptdate: year(l_receiptdate) * 10000 + month(l_receiptdate) * 100 + day(l_receiptdate)
  with_profit: # 3: as the thesis defines it, though TPC-H's tax and discount are rates
    from: dated
    derive: {profit: l_extendedprice - l_tax - l_discount}
  in_euros: # 4
    from: with_profit
    derive:
      l_extendedprice: round(l_extendedprice * 0.75, 2)
      l_discount: round(l_discount * 0.75, 2)
      l_tax: round(l_tax * 0.75, 2)
      profit: round(profit * 0.75, 2)
  returned: # 5: "return status is true"
    from: in_euros
    filter: l_returnflag = 'R'
  returns_by_part: # 6
    from: returned
    aggregate:
      by: [l_partkey, l_linestatus]
      values: {profit: sum(profit), price: sum(l_extendedprice)}
  by_status: # 7: as in the text; the figure groups by part too
    from: in_euros
    aggregate:
      by: [l_linestatus]
      values: {profit: sum(profit), price: sum(l_extendedprice)}
  by_part_and_supplier: # 8
    from: in_euros
    aggregate:
      by: [l_partkey, l_suppkey]
      values: {profit: sum(profit), discount: avg(l_discount)}
  undiscounted: # 9
    from: in_euros
    filter: l_discount = 0
  undiscounted_by_part: # 10
    from: undiscounted
    aggregate:
      by: [l_partkey, l_linestatus]
      values: {profit: avg(profit), price: avg(l_extendedprice)}
tables:
  fact_lineitem: {from: in_euros}
  returns_by_part: {from: returns_by_part}
  by_status: {from: by_status}
  by_part_and_supplier: {from: by_part_and_supplier}
  undiscounted_by_part: {from: undiscounted_by_part}
