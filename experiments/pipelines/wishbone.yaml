# Wishbone: two short chains meet in a join, which is summed twice.
# Figure 5.6 of the thesis that docs/internals/scheduling.md credits; the numbers are those of its activities.
# SELECTIVITY, from 0 to 1, is the share of customer, the smaller input, that the first filter keeps.
name: wishbone
sources:
  customer:
    columns:
      c_custkey: bigint
      c_name: varchar(25)
      c_address: varchar(40)
      c_nationkey: int
      c_phone: varchar(15)
      c_acctbal: decimal(15,2)
      c_mktsegment: varchar(10)
      c_comment: varchar(117)
  orders:
    columns:
      o_orderkey: bigint
      o_custkey: bigint
      o_orderstatus: varchar(1)
      o_totalprice: decimal(15,2)
      o_orderdate: date
      o_orderpriority: varchar(15)
      o_clerk: varchar(15)
      o_shippriority: int
      o_comment: varchar(79)
steps:
  with_nation: # 1
    from: customer
    filter: c_nationkey is not null and c_custkey % 100 < 100 * ${SELECTIVITY:-0.5}
  with_phone: # 2
    from: with_nation
    derive:
      c_phone: replace(replace(c_phone, '-', ''), '+', '00')
  with_customer: # 3
    from: orders
    filter: o_custkey is not null
  dated: # 4: a date's key is its digits
    from: with_customer
    derive:
      o_orderdate: year(o_orderdate) * 10000 + month(o_orderdate) * 100 + day(o_orderdate)
  in_euros: # 5
    from: dated
    derive:
      o_totalprice: round(o_totalprice * 0.75, 2)
  joined: # 6: incremental, where the thesis sorts and merges
    from: in_euros
    join: {with: with_phone, match: {o_custkey: c_custkey}}
  by_nation_and_day: # 7
    from: joined
    aggregate:
      by: [c_nationkey, o_orderdate]
      values: {total: sum(o_totalprice), largest: max(o_totalprice)}
  by_nation: # 8
    from: by_nation_and_day
    aggregate:
      by: [c_nationkey]
      values: {total: sum(total), largest: max(largest)}
tables:
  fact_order: {from: joined}
  by_nation_and_day: {from: by_nation_and_day}
  by_nation: {from: by_nation}
