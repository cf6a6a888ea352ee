# Primary flow: cleaned lineitem rows take three surrogate keys from look-up tables.
# Figure 5.7 of the thesis that docs/internals/scheduling.md credits; the numbers are those of its activities.
# SELECTIVITY, from 0 to 1, is the share of lineitem that the first filter keeps.
name: primary_flow
sources:
  part:
    columns: {p_partkey: bigint}
  supplier:
    columns: {s_suppkey: bigint}
  orders:
    columns: {o_orderkey: bigint}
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
  with_part: # 5
    from: in_euros
    lookup: {in: part_keys, match: {l_partkey: p_partkey}, take: [part_sk]}
  with_supplier: # 6
    from: with_part
    lookup: {in: supplier_keys, match: {l_suppkey: s_suppkey}, take: [supplier_sk]}
  with_order: # 7
    from: with_supplier
    lookup: {in: order_keys, match: {l_orderkey: o_orderkey}, take: [order_sk]}
  # The look-up tables, which the thesis reads ready-made.
  part_keys:
    from: part
    surrogate_key: {column: part_sk, of: [p_partkey]}
  supplier_keys:
    from: supplier
    surrogate_key: {column: supplier_sk, of: [s_suppkey]}
  order_keys:
    from: orders
    surrogate_key: {column: order_sk, of: [o_orderkey]}
tables:
  fact_lineitem: {from: with_order}
