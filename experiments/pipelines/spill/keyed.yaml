# All of TPC-H lineitem as a table in which the latest row of each key wins.
name: spill_keyed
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
tables:
  lineitem: {from: lineitem, key: [l_orderkey, l_linenumber]}
