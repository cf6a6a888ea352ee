package dev.freshet.experiments.batch;

import dev.freshet.engine.plan.Plan;
import dev.freshet.experiments.rig.IdleWait;
import dev.freshet.experiments.rig.RunningService;
import dev.freshet.experiments.rig.Workspace;
import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.records.log.DurableFiles;
import dev.freshet.records.spec.TableSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;

/**
 * Two aggregates of one {@code lineitem} file, by whole {@code freshet batch} processes and by DuckDB. DuckDB is already
 * loaded and has run once, and only its statements are timed. It scans the file once, for both aggregates.
 */
public final class TotalsBenchmark implements AutoCloseable {
    private static final String GROUPS = """
            create or replace table totals as
            select grouping(l_shipdate) = 0 as daily, l_returnflag, l_linestatus, l_shipdate,
                   sum(l_quantity) as quantity, sum(l_extendedprice * (1 - l_discount)) as revenue, count(*) as items
            from %s group by grouping sets ((l_returnflag, l_linestatus), (l_shipdate))
            """;
    private static final Map<String, String> TABLES = Map.of(
            "by_status", "select l_returnflag, l_linestatus, quantity, revenue, items from totals where not daily",
            "by_day", "select l_shipdate, revenue, items from totals where daily");

    private final DuckDb duck = new DuckDb();
    private final Workspace workspace;
    private final Path lineitem;
    private final Path pipeline;
    private final Plan plan;

    public TotalsBenchmark(Workspace workspace, Path lineitem) throws IOException, SQLException {
        this.workspace = workspace;
        this.lineitem = lineitem;
        String withoutFacts = RunningService.pipeline("lineitem").replaceFirst("  lineitem: \\{from: lineitem.*\n", "");
        pipeline = Files.writeString(workspace.resolve("totals.yaml"), withoutFacts);
        plan = Plan.of(Pipeline.read(pipeline, Map.of()));
        timeDuckDb();
    }

    public long rows() throws SQLException {
        return Long.parseLong(duck.value("select sum(items) from totals where daily"));
    }

    /** Throws unless its results equal DuckDB's. */
    public double timeFreshet(String javaOptions) throws IOException, InterruptedException, SQLException {
        Path out = workspace.resolve("out");
        DurableFiles.deleteTree(out);
        IdleWait.await();
        double seconds = workspace.time(workspace.freshet(javaOptions, "batch", pipeline, lineitem, "--out", out));
        requireSameRows(out);
        return seconds;
    }

    public double timeDuckDb() throws SQLException {
        IdleWait.await();
        long startNanos = System.nanoTime();
        duck.execute(
                GROUPS.formatted(DuckDb.csv(lineitem, '|', plan.sources().get(0).schema())));
        for (Map.Entry<String, String> table : TABLES.entrySet()) {
            duck.execute(
                    "copy (" + table.getValue() + ") to " + DuckDb.literal(workspace.resolve(table.getKey() + ".csv")));
        }
        return (System.nanoTime() - startNanos) / 1e9;
    }

    /** Throws unless the folder has each aggregate as a CSV file with a header, and with DuckDB's rows. */
    public void requireSameRows(Path folder) throws SQLException {
        for (TableSpec table : plan.tableSpecs()) {
            duck.requireSameRows(folder, table, Objects.requireNonNull(TABLES.get(table.name())));
        }
    }

    @Override
    public void close() throws SQLException {
        duck.close();
    }
}
