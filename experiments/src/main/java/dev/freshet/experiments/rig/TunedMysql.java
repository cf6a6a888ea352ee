package dev.freshet.experiments.rig;

import dev.freshet.testing.Flavor;
import dev.freshet.testing.ServerProcess;

/** The server of the benchmarks: durable commits, room in its buffer pool and redo log, and no binary log. */
public final class TunedMysql {
    private TunedMysql() {}

    public static ServerProcess start() {
        return ServerProcess.start(
                Flavor.MYSQL,
                "--local-infile=ON",
                "--skip-log-bin",
                "--innodb-buffer-pool-size=3G",
                "--innodb-redo-log-capacity=2G");
    }
}
