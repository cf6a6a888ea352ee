# TPC-H lineitem into a keyed fact table and two aggregates.
name: lineitem
sources:
  lineitem:
    columns:
      l_orderkey: bigint not null
      l_partkey: bigint not null
      l_suppkey: bigint not null
      l_linenumber: int not null
      l_quantity: decimal(15,2) not null
      l_extendedprice: decimal(15,2) not null
      l_discount: decimal(15,2) not null
      l_tax: decimal(15,2) not null
      l_returnflag: varchar(1) not null
      l_linestatus: varchar(1) not null
      l_shipdate: date not null
      l_commitdate: date not null
      l_receiptdate: date not null
      l_shipinstruct: varchar(25) not null
      l_shipmode: varchar(10) not null
      l_comment: varchar(44) not null
steps:
  priced:
    from: lineitem
    derive: {revenue: l_extendedprice * (1 - l_discount)}
  by_status:
    from: priced
    aggregate:
      by: [l_returnflag, l_linestatus]
      values: {quantity: sum(l_quantity), revenue: sum(revenue), items: count(*)}
  by_day:
    from: priced
    aggregate:
      by: [l_shipdate]
      values: {revenue: sum(revenue), items: count(*)}
tables:
  lineitem: {from: lineitem, key: [l_orderkey, l_linenumber]}
  by_status: {from: by_status}
  by_day: {from: by_day}
