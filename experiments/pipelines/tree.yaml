# Tree: three sources meet in two joins, and one aggregate follows.
# Figure 5.9 of the thesis that docs/internals/scheduling.md credits; the numbers are those of its activities.
# SELECTIVITY, from 0 to 1, is the share of partsupp that the first filter keeps.
name: tree
sources:
  part:
    columns:
      p_partkey: bigint
      p_name: varchar(55)
      p_mfgr: varchar(25)
      p_brand: varchar(10)
      p_type: varchar(25)
      p_size: int
      p_container: varchar(10)
      p_retailprice: decimal(15,2)
      p_comment: varchar(23)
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
  known_parts: # 3
    from: part
    filter: p_partkey is not null
  with_part: # 4
    from: costed
    join: {with: known_parts, match: {ps_partkey: p_partkey}}
  known_suppliers: # 5
    from: supplier
    filter: s_suppkey is not null
  with_phone: # 6
    from: known_suppliers
    derive:
      s_phone: replace(replace(s_phone, '-', ''), '+', '00')
  with_supplier: # 7
    from: with_part
    join: {with: with_phone, match: {ps_suppkey: s_suppkey}}
  by_supplier_and_part: # 8
    from: with_supplier
    aggregate:
      by: [ps_suppkey, ps_partkey]
      values: {dearest: max(total_cost), cheapest: min(total_cost)}
# Without fact_supply the planner would drop most columns, and activity 6 would do nothing.
tables:
  fact_supply: {from: with_supplier}
  by_supplier_and_part: {from: by_supplier_and_part}
