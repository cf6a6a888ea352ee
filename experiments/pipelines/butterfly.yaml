# Balanced butterfly: two chains meet in a join, and two chains of aggregates leave it.
# Figure 5.8 of the thesis that docs/internals/scheduling.md credits; the numbers are those of its activities.
# SELECTIVITY, from 0 to 1, is the share of partsupp that the first filter keeps.
name: butterfly
sources:
  supplier:
    columns:
      s_suppkey: bigint
      s_name: varchar(25)
      s_address: varchar(40)
      s_nationkey: int
      s_phone: varchar(15)
      s_acctbal: decimal(15,2)
      s_comment: varchar(101)
  partsupp:
    columns:
      ps_partkey: bigint
      ps_suppkey: bigint
      ps_availqty: int
      ps_supplycost: decimal(15,2)
      ps_comment: varchar(199)
steps:
  with_keys: # 1
    from: partsupp
    filter: ps_partkey is not null and ps_suppkey is not null and ps_partkey % 100 < 100 * ${SELECTIVITY:-0.5}
  costed: # 2
    from: with_keys
    derive: {total_cost: ps_availqty * ps_supplycost}
  with_nation: # 3
    from: supplier
    filter: s_nationkey is not null
  with_phone: # 4
    from: with_nation
    derive:
      s_phone: replace(replace(s_phone, '-', ''), '+', '00')
  joined: # 5
    from: costed
    join: {with: with_phone, match: {ps_suppkey: s_suppkey}}
  by_nation_and_part: # 6
    from: joined
    aggregate:
      by: [s_nationkey, ps_partkey]
      values: {dearest: max(ps_supplycost), cheapest: min(ps_supplycost)}
  by_part: # 7
    from: by_nation_and_part
    aggregate:
      by: [ps_partkey]
      values: {dearest: max(dearest), cheapest: min(cheapest)}
  by_nation_and_supplier: # 8
    from: joined
    aggregate:
      by: [s_nationkey, ps_suppkey]
      values: {total_cost: sum(total_cost)}
  by_supplier: # 9
    from: by_nation_and_supplier
    aggregate:
      by: [ps_suppkey]
      values: {total_cost: sum(total_cost)}
tables:
  fact_supply: {from: joined}
  by_nation_and_part: {from: by_nation_and_part}
  by_part: {from: by_part}
  by_nation_and_supplier: {from: by_nation_and_supplier}
  by_supplier: {from: by_supplier}
