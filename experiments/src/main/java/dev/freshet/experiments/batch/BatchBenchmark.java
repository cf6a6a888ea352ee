package dev.freshet.experiments.batch;

import dev.freshet.engine.plan.Plan;
import dev.freshet.experiments.rig.Samples;
import dev.freshet.experiments.rig.TpchFiles;
import dev.freshet.experiments.rig.Workspace;
import dev.freshet.pipeline.Pipeline;
import dev.freshet.records.log.DurableFiles;
import dev.freshet.records.spec.TableSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * Times whole {@code freshet batch} processes, start-up included, in turn with DuckDB. DuckDB is already loaded and has
 * run once, and only its statements are timed. It scans the file once, for both aggregates.
 */
@Command(name = "batch", description = "TPC-H lineitem from CSV to two aggregates in CSV, beside DuckDB.")
public final class BatchBenchmark implements Callable<Integer> {
    private static final String TOTALS = """
            create or replace table totals as
            select grouping(l_shipdate) = 0 as daily, l_returnflag, l_linestatus, l_shipdate,
                   sum(l_quantity) as quantity, sum(l_extendedprice * (1 - l_discount)) as revenue, count(*) as items
            from %s group by grouping sets ((l_returnflag, l_linestatus), (l_shipdate))
            """;
    private static final Map<String, String> TABLES = Map.of(
            "by_status", "select l_returnflag, l_linestatus, quantity, revenue, items from totals where not daily",
            "by_day", "select l_shipdate, revenue, items from totals where daily");

    @Option(names = "--scale", split = ",", description = "TPC-H scale factors.")
    private List<Double> scales = List.of(0.5, 2.0);

    @Option(names = "--runs")
    private int runs = 5;

    @Override
    public Integer call() throws IOException, InterruptedException, SQLException {
        try (Workspace workspace = new Workspace();
                DuckDb duck = new DuckDb()) {
            String withoutFacts = Files.readString(Workspace.checkout("experiments/pipelines/lineitem.yaml"))
                    .replaceFirst("  lineitem: \\{from: lineitem.*\n", "");
            Path pipeline = Files.writeString(workspace.resolve("lineitem.yaml"), withoutFacts);
            System.err.println(
                    duck.value("select 'DuckDB ' || version() || ', threads: ' || current_setting('threads')"));
            System.out.println("| scale | rows | Freshet, s | DuckDB, s | of DuckDB's rate |\n|---|---|---|---|---|");
            for (double scale : scales) {
                System.out.println("| " + scale + " | "
                        + compare(pipeline, TpchFiles.of("lineitem", scale), workspace, duck) + " |");
            }
        }
        return 0;
    }

    private String compare(Path pipeline, Path lineitem, Workspace workspace, DuckDb duck)
            throws IOException, InterruptedException, SQLException {
        Plan plan = Plan.of(Pipeline.read(pipeline, Map.of()));
        String input = DuckDb.csv(lineitem, '|', plan.sources().get(0).schema());
        Path out = workspace.resolve("out");
        Samples ours = new Samples();
        Samples theirs = new Samples();
        Samples ratios = new Samples();
        timeDuckDb(input, workspace, duck);
        for (int run = 0; run < runs; run++) {
            DurableFiles.deleteTree(out);
            double ourSeconds = workspace.time(workspace.freshet("", "batch", pipeline, lineitem, "--out", out));
            double theirSeconds = timeDuckDb(input, workspace, duck);
            for (TableSpec table : plan.tableSpecs()) {
                duck.requireSameRows(out, table, Objects.requireNonNull(TABLES.get(table.name())));
            }
            ours.add(ourSeconds);
            theirs.add(theirSeconds);
            ratios.add(theirSeconds / ourSeconds);
        }
        String rows = duck.value("select format('{:,}', sum(items)::bigint) from totals where daily");
        return String.join(" | ", rows, ours.format("%.2f"), theirs.format("%.2f"), ratios.format("%.2f"));
    }

    private static double timeDuckDb(String input, Workspace workspace, DuckDb duck) throws SQLException {
        long startNanos = System.nanoTime();
        duck.execute(TOTALS.formatted(input));
        for (Map.Entry<String, String> table : TABLES.entrySet()) {
            duck.execute(
                    "copy (" + table.getValue() + ") to " + DuckDb.literal(workspace.resolve(table.getKey() + ".csv")));
        }
        return (System.nanoTime() - startNanos) / 1e9;
    }
}
