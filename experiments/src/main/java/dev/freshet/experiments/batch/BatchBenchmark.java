package dev.freshet.experiments.batch;

import dev.freshet.experiments.rig.MeasuredFigures;
import dev.freshet.experiments.rig.TpchFiles;
import dev.freshet.experiments.rig.Workspace;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "batch", description = "TPC-H lineitem from CSV to two aggregates in CSV, beside DuckDB.")
public final class BatchBenchmark implements Callable<Integer> {
    @Option(names = "--scale", split = ",", description = "TPC-H scale factors.")
    private List<Double> scales = List.of(0.5, 2.0);

    @Option(names = "--runs")
    private int runs = 5;

    @Override
    public Integer call() throws IOException, InterruptedException, SQLException {
        MeasuredFigures figures = new MeasuredFigures();
        for (double scale : scales) {
            try (Workspace workspace = new Workspace();
                    TotalsBenchmark totals = new TotalsBenchmark(workspace, TpchFiles.of("lineitem", scale))) {
                for (int run = 0; run < runs; run++) {
                    double ours = totals.timeFreshet("");
                    double ducks = totals.timeDuckDb();
                    figures.add("scale " + scale, "Freshet, s", ours);
                    figures.add("scale " + scale, "DuckDB, s", ducks);
                    figures.add("scale " + scale, "of DuckDB's rate", ducks / ours);
                }
            }
        }
        System.out.print(figures);
        return 0;
    }
}
