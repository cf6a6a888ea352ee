-- For latency: one chain of operators, so that no row waits in a network buffer.
set 'parallelism.default' = '1';
set 'pipeline.object-reuse' = 'true';
set 'execution.buffer-timeout.interval' = '1 ms';
set 'lines.port' = '${port}';

create table tick (id bigint primary key not enforced, account int, amount decimal(12,2))
with (
  'connector' = 'jdbc', 'url' = '${url}', 'table-name' = 'tick',
  'sink.buffer-flush.max-rows' = '10000', 'sink.buffer-flush.interval' = '${flush}'
);

insert into tick
select cast(split_index(f0, ',', 0) as bigint), cast(split_index(f0, ',', 1) as int),
       cast(split_index(f0, ',', 2) as decimal(12,2))
from lines;
