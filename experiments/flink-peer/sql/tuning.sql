-- For throughput, as Flink's pages on performance tuning advise. It takes no checkpoints, which only helps it.
set 'parallelism.default' = '2';
set 'pipeline.object-reuse' = 'true';
set 'table.exec.mini-batch.enabled' = 'true';
set 'table.exec.mini-batch.allow-latency' = '2 s';
set 'table.exec.mini-batch.size' = '50000';
set 'table.optimizer.agg-phase-strategy' = 'TWO_PHASE';
