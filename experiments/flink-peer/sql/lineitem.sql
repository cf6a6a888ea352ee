create table lineitem (primary key (l_orderkey, l_linenumber) not enforced)
with (${jdbc}, 'table-name' = 'lineitem') like lineitem_file (excluding options);

create table by_status (
  l_returnflag string, l_linestatus string, quantity decimal(38,2), revenue decimal(38,4), items bigint,
  primary key (l_returnflag, l_linestatus) not enforced
) with (${jdbc}, 'table-name' = 'by_status');

create table by_day (l_shipdate date primary key not enforced, revenue decimal(38,4), items bigint)
with (${jdbc}, 'table-name' = 'by_day');

insert into lineitem select * from lineitem_file;
insert into by_status select * from status_totals;
insert into by_day select * from day_totals;
