package dev.freshet.experiments.load;

import dev.freshet.experiments.rig.MeasuredFigures;
import dev.freshet.experiments.rig.TpchFiles;
import dev.freshet.experiments.rig.TunedMysql;
import dev.freshet.experiments.rig.Workspace;
import dev.freshet.testing.ServerProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "load",
        description = "TPC-H lineitem into a keyed fact table and two aggregates on MySQL, beside one bare LOAD DATA.")
public final class LoadBenchmark implements Callable<Integer> {
    @Option(names = "--scale", description = "The TPC-H scale factor.")
    private double scale = 0.5;

    @Option(names = "--runs")
    private int runs = 3;

    @Option(names = "--heap")
    private String heap = "512m";

    @Option(names = "--key", split = ",", description = "Which to measure: table, source or both.")
    private List<WholeLoad.Key> keys = List.of(WholeLoad.Key.values());

    @Override
    public Integer call() throws IOException, InterruptedException, SQLException {
        Path lineitem = TpchFiles.of("lineitem", scale);
        MeasuredFigures figures = new MeasuredFigures();
        try (Workspace workspace = new Workspace();
                ServerProcess mysql = TunedMysql.start()) {
            for (int run = 0; run < runs; run++) {
                for (WholeLoad.Key key : keys) {
                    WholeLoad load = WholeLoad.time(workspace, mysql.server(), lineitem, key, heap);
                    String work = "key on the " + key.name().toLowerCase(Locale.ROOT);
                    figures.rate(work, "Freshet", load.rows(), load.freshetSeconds());
                    figures.rate(work, "bare `LOAD DATA`", load.rows(), load.bareSeconds());
                    figures.add(work, "of the bare rate", load.bareSeconds() / load.freshetSeconds());
                }
            }
        }
        System.out.print(figures);
        return 0;
    }
}
