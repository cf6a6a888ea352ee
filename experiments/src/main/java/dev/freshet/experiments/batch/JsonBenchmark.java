package dev.freshet.experiments.batch;

import dev.freshet.experiments.batch.JsonOrders.Framing;
import dev.freshet.experiments.batch.JsonOrders.Query;
import dev.freshet.experiments.rig.IdleWait;
import dev.freshet.experiments.rig.MeasuredFigures;
import dev.freshet.experiments.rig.Workspace;
import dev.freshet.records.log.DurableFiles;
import dev.freshet.records.spec.TableSpec;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times whole processes in turn, and compares their results after every run. */
@Command(name = "json", description = "Nested JSON Lines through unnest into an aggregate, beside DuckDB.")
public final class JsonBenchmark implements Callable<Integer> {
    @Option(names = "--size", paramLabel = "MiB", description = "The size of the file.")
    private long mebibytes = 1_024;

    @Option(names = "--runs")
    private int runs = 5;

    @Override
    public Integer call() throws IOException, InterruptedException, SQLException {
        MeasuredFigures figures = new MeasuredFigures();
        TableSpec totals = JsonOrders.totals();
        try (Workspace workspace = new Workspace();
                DuckDb judge = new DuckDb()) {
            Path file = workspace.resolve("orders.jsonl");
            Path ourFolder = workspace.resolve("out");
            Path ducksFile = workspace.resolve("duckdb.csv");
            long orders = JsonOrders.write(file, Framing.LINES, mebibytes << 20);
            System.out.printf(Locale.ROOT, "%,d orders in %,d MiB%n", orders, mebibytes);
            for (int run = 0; run < runs; run++) {
                DurableFiles.deleteTree(ourFolder);
                IdleWait.await();
                double ours = workspace.time(
                        workspace.freshet(JsonOrders.HEAP, "batch", JsonOrders.PIPELINE, file, "--out", ourFolder));
                for (Query query : Query.values()) {
                    IdleWait.await();
                    DuckDbProcess.Seconds ducks = DuckDbProcess.time(
                            "copy (" + query.over(file, Framing.LINES) + ") to " + DuckDb.literal(ducksFile),
                            workspace);
                    judge.requireSameRows(ourFolder, totals, "from " + DuckDb.csv(ducksFile, ',', totals.schema()));
                    String contest = query.name().toLowerCase(Locale.ROOT);
                    figures.add(contest, "Freshet, s", ours);
                    figures.add(contest, "DuckDB, s", ducks.process());
                    figures.add(contest, "of DuckDB's rate", ducks.process() / ours);
                    figures.add(contest, "of its statement's alone", ducks.statement() / ours);
                }
            }
        }
        System.out.print(figures);
        return 0;
    }
}
