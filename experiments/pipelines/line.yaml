# Line: one chain cleans lineitem, loads it, and sums it twice.
# Figure 5.5 of the thesis that docs/internals/scheduling.md credits; the numbers are those of its activities.
# SELECTIVITY, from 0 to 1, is the share of lineitem that the first filter keeps.
name: line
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
  kept: # 5: "return status is false"
    from: in_euros
    filter: l_returnflag <> 'R'
  by_part_and_status: # 6
    from: kept
    aggregate:
      by: [l_partkey, l_linestatus]
      values: {profit: sum(profit), price: sum(l_extendedprice)}
  delivered: # 7: TPC-H's F, for fulfilled
    from: by_part_and_status
    filter: l_linestatus = 'F'
  by_part: # 8
    from: delivered
    aggregate:
      by: [l_partkey]
      values: {profit: sum(profit), price: sum(price)}
tables:
  fact_lineitem: {from: in_euros}
  by_part_and_status: {from: by_part_and_status}
  by_part: {from: by_part}
