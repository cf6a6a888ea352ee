create table lineitem_file (
  l_orderkey bigint not null, l_partkey bigint, l_suppkey bigint, l_linenumber int not null,
  l_quantity decimal(15,2), l_extendedprice decimal(15,2), l_discount decimal(15,2), l_tax decimal(15,2),
  l_returnflag string not null, l_linestatus string not null,
  l_shipdate date not null, l_commitdate date, l_receiptdate date,
  l_shipinstruct string, l_shipmode string, l_comment string
) with ('connector' = 'filesystem', 'path' = '${lineitem}', 'format' = 'csv', 'csv.field-delimiter' = '|');

create view status_totals as
select l_returnflag, l_linestatus, sum(l_quantity), sum(l_extendedprice * (1 - l_discount)), count(*)
from lineitem_file group by l_returnflag, l_linestatus;

create view day_totals as
select l_shipdate, sum(l_extendedprice * (1 - l_discount)), count(*) from lineitem_file group by l_shipdate;
