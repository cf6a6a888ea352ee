package dev.freshet.experiments.batch;

import dev.freshet.experiments.batch.JsonOrders.Framing;
import dev.freshet.experiments.batch.JsonOrders.Query;
import dev.freshet.experiments.rig.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Loads a file that is one JSON value of many times the heap, and checks the warehouse's totals. */
@Command(name = "json-array", description = "freshet load of one JSON array in a 256 MiB heap, checked against DuckDB.")
public final class JsonArrayExperiment implements Callable<Integer> {
    @Option(names = "--size", paramLabel = "MiB", description = "The size of the array.")
    private long mebibytes = 2_048;

    @Override
    public Integer call() throws IOException, InterruptedException, SQLException {
        try (Workspace workspace = new Workspace();
                DuckDb duck = new DuckDb()) {
            // The data folder is made beside the pipeline file.
            Path pipeline = Files.copy(JsonOrders.PIPELINE, workspace.resolve("orders.yaml"));
            Path file = workspace.resolve("orders.json");
            long orders = JsonOrders.write(file, Framing.ARRAY, mebibytes << 20);
            double seconds = workspace.time(workspace.freshet(JsonOrders.HEAP, "load", pipeline, file));
            Path out = Files.createDirectory(workspace.resolve("out"));
            workspace.time(
                    workspace.freshet(JsonOrders.HEAP, "sql", pipeline, "select * from totals", "--format", "csv"),
                    out.resolve("totals.csv"));
            duck.requireSameRows(out, JsonOrders.totals(), Query.STRUCTS.over(file, Framing.ARRAY));
            System.out.printf(
                    Locale.ROOT,
                    "%,d orders in one array of %,d MiB: loaded in %.1f s with %s, and the totals are DuckDB's%n",
                    orders,
                    Files.size(file) >> 20,
                    seconds,
                    JsonOrders.HEAP);
        }
        return 0;
    }
}
