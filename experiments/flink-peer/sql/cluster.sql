-- In place of a cluster within this process.
set 'execution.target' = 'remote';
set 'rest.address' = '127.0.0.1';
set 'rest.port' = '${port}';
