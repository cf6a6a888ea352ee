package dev.freshet.experiments.speed;

import dev.freshet.experiments.rig.MeasuredFigures;
import dev.freshet.experiments.rig.TunedMysql;
import dev.freshet.experiments.rig.Workspace;
import dev.freshet.testing.ServerProcess;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "speed", description = "Freshet beside Flink SQL and the database's own limit.")
public final class SpeedBenchmark implements Callable<Integer> {
    enum Contest {
        STREAM,
        PROCESS,
        INSERTS,
        UPDATES,
        OFFLINE,
        FRESHNESS,
        START
    }

    @Parameters(
            paramLabel = "CONTEST",
            arity = "0..*",
            description = "stream, process, inserts, updates, offline, freshness or start.")
    private List<Contest> contests = List.of(Contest.values());

    @Option(names = "--runs")
    private int runs = 3;

    @Option(names = "--size", description = "The share of each contest's full size to run.")
    private double size = 1;

    @Option(names = "--heap", description = "Freshet's. Flink has 3 GiB.")
    private String heap = "256m";

    @Override
    public Integer call() throws Exception {
        MeasuredFigures figures = new MeasuredFigures();
        try (ServerProcess mysql = TunedMysql.start()) {
            for (Contest contest : contests) {
                try (Workspace workspace = new Workspace()) {
                    run(contest, new SpeedRig(workspace, mysql.server(), figures, runs, size, heap));
                }
            }
        }
        System.out.print(figures);
        return 0;
    }

    private static void run(Contest contest, SpeedRig bench) throws Exception {
        switch (contest) {
            case STREAM -> LoadContests.stream(bench);
            case PROCESS -> LoadContests.process(bench);
            case INSERTS -> LoadContests.inserts(bench);
            case UPDATES -> UpdateContest.run(bench);
            case OFFLINE -> OfflineContest.run(bench);
            case FRESHNESS -> LatencyContests.freshness(bench);
            case START -> LatencyContests.start(bench);
        }
    }
}
