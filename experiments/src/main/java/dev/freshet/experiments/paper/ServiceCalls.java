package dev.freshet.experiments.paper;

import dev.freshet.engine.plan.Plan;
import dev.freshet.experiments.rig.Workspace;
import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.records.FreshetException;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.GroupSpec;
import dev.freshet.records.type.Schema;
import dev.freshet.services.client.ServicesClient;
import dev.freshet.testing.TestDatabase;
import dev.freshet.warehouse.load.GroupLoader;
import dev.freshet.warehouse.load.LoadListener;
import dev.freshet.warehouse.load.LoadSettings;
import dev.freshet.warehouse.load.LoadedCommit;
import java.math.BigDecimal;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.LongStream;

/**
 * A loader that waits for each commit before it stages the next, against one that stages while the commit before it
 * runs, as Freshet's does.
 */
final class ServiceCalls implements LoadListener {
    private static final List<Integer> CALL_ROWS = List.of(50, 1_000, 5_000, 20_000);
    private static final String LOG_ID = "service-calls";

    private final Semaphore commits = new Semaphore(0);
    private final Plan plan = Plan.of(Pipeline.read(ServicesApart.PIPELINE, Map.of()));
    private long nextId;

    static ExperimentReport run(PaperRig lab) throws Exception {
        ExperimentReport findings = new ExperimentReport("Calls of the table services", "rows in a call");
        ServiceCalls calls = new ServiceCalls();
        try (TestDatabase database = lab.mysql().newDatabase();
                ServicesApart services = new ServicesApart(database);
                Workspace workspace = new Workspace()) {
            ServicesClient client = new ServicesClient(URI.create("http://" + services.address()), null, null);
            // The round before the first warms up.
            for (int run = -1; run < lab.runs(); run++) {
                for (int rows : CALL_ROWS) {
                    for (int underWay : List.of(1, 2)) {
                        double rate = calls.rate(
                                client, workspace, rows, underWay, lab.window().dividedBy(2));
                        if (run >= 0) {
                            findings.add("rows/s", underWay == 1 ? "blocking" : "non-blocking", rows, rate);
                            findings.add(
                                    "ms a call", underWay == 1 ? "blocking" : "non-blocking", rows, 1e3 * rows / rate);
                        }
                    }
                }
            }
            if (!database.rows("select count(*) from tick").equals(List.of(Long.toString(calls.nextId)))) {
                throw new IllegalStateException("the table does not hold the " + calls.nextId + " rows that were sent");
            }
        }
        return findings;
    }

    @Override
    public void loaded(LoadedCommit commit) {
        commits.release();
    }

    @Override
    public void failed(FreshetException cause) {
        System.err.println(cause.getMessage());
    }

    private double rate(ServicesClient client, Workspace workspace, int rows, int underWay, Duration length)
            throws Exception {
        GroupSpec group =
                new GroupSpec(plan.tableSpecs().get(0).group(), GroupSpec.DEFAULT_PRIORITY, Duration.ZERO, rows);
        LoadSettings settings =
                LoadSettings.of("ticks", LOG_ID, group, plan.tableSpecs(), workspace.resolve("scratch"));
        try (GroupLoader loader = GroupLoader.open(client, settings, this, System::nanoTime)) {
            long position = loader.position();
            long firstId = nextId;
            long startNanos = System.nanoTime();
            commits.release(underWay);
            while (System.nanoTime() - startNanos < length.toNanos()) {
                RowPack pack = ticks(rows);
                await(1);
                loader.add("tick", pack);
                loader.complete(++position, 0, true);
            }
            await(underWay);
            return (nextId - firstId) * 1e9 / (System.nanoTime() - startNanos);
        }
    }

    private void await(int count) throws InterruptedException, TimeoutException {
        if (!commits.tryAcquire(count, 1, TimeUnit.MINUTES)) {
            throw new TimeoutException("a commit has not ended");
        }
    }

    private RowPack ticks(int rows) {
        Schema schema = plan.tableSpecs().get(0).schema();
        Column ids = Column.ofLongs(
                schema.field(0).type(), LongStream.range(nextId, nextId += rows).toArray(), null);
        return RowPack.of(
                schema,
                List.of(
                        ids,
                        Column.constant(schema.field(1).type(), 1, rows),
                        Column.constant(schema.field(2).type(), BigDecimal.ONE, rows)),
                rows);
    }
}
