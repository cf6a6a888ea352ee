set 'execution.runtime-mode' = 'batch';
set 'parallelism.default' = '2';
set 'pipeline.object-reuse' = 'true';

create table by_status (l_returnflag string, l_linestatus string, quantity decimal(38,2), revenue decimal(38,4), items bigint)
with ('connector' = 'filesystem', 'path' = '${out}/by_status', 'format' = 'csv');

create table by_day (l_shipdate date, revenue decimal(38,4), items bigint)
with ('connector' = 'filesystem', 'path' = '${out}/by_day', 'format' = 'csv');

insert into by_status select * from status_totals;
insert into by_day select * from day_totals;
