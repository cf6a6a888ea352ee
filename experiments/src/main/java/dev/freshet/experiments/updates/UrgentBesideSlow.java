package dev.freshet.experiments.updates;

import dev.freshet.experiments.rig.MarkdownTable;
import dev.freshet.experiments.rig.PollingWait;
import dev.freshet.experiments.rig.RunSamples;
import dev.freshet.experiments.rig.TunedMysql;
import dev.freshet.experiments.rig.Workspace;
import dev.freshet.pipeline.sections.UpdateSettings;
import dev.freshet.testing.ServerProcess;
import dev.freshet.testing.TestDatabase;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * Freshness as a reader finds it: from when a row was due to be sent until a query of its own sees it. The slow views
 * read the urgent table too, so they are refreshed back to back.
 */
@Command(name = "update-urgent", description = "An urgent table's freshness, alone and beside 10-second views.")
public final class UrgentBesideSlow implements Callable<Integer> {
    private static final int VIEW_SECONDS = 10;
    private static final int ROWS_PER_SECOND = 100;
    private static final long ROW_NANOS = Duration.ofSeconds(1).toNanos() / ROWS_PER_SECOND;
    private static final long POLL_NANOS = 500_000;
    private static final long TRIAL_HASHES = 1_000_000;

    @Option(names = "--seconds", description = "Of each measurement.")
    private int seconds = 11;

    @Option(names = "--runs")
    private int runs = 3;

    private static final class Figures {
        final RunSamples median = new RunSamples();
        final RunSamples p99 = new RunSamples();
        final RunSamples ratio = new RunSamples();
    }

    @Override
    public Integer call() throws Exception {
        Map<String, Figures> results = new LinkedHashMap<>();
        try (Workspace workspace = new Workspace();
                ServerProcess mysql = TunedMysql.start()) {
            Map<String, String> neighbours = new LinkedHashMap<>();
            neighbours.put("alone", "");
            neighbours.put(
                    "one view that computes",
                    views(1, hashing(hashesIn(mysql.server().newDatabase()))));
            neighbours.put("four views that wait", views(4, "sleep(" + VIEW_SECONDS + ")"));
            // The first measurement would otherwise pay for compiling.
            measure(mysql, workspace, "");
            for (int run = 0; run < runs; run++) {
                double alone = 0;
                for (Map.Entry<String, String> beside : neighbours.entrySet()) {
                    double[] millis = measure(mysql, workspace, beside.getValue());
                    double p99 = millis[millis.length * 99 / 100];
                    alone = beside.getValue().isEmpty() ? p99 : alone;
                    Figures figures = results.computeIfAbsent(beside.getKey(), name -> new Figures());
                    figures.median.add(millis[millis.length / 2]);
                    figures.p99.add(p99);
                    figures.ratio.add(p99 / alone);
                }
            }
        }
        MarkdownTable table = new MarkdownTable("beside", "median, ms", "p99, ms", "p99, of that alone");
        results.forEach((beside, figures) -> table.add(List.of(
                beside, figures.median.format("%.1f"), figures.p99.format("%.1f"), figures.ratio.format("%.2f"))));
        System.out.println(table);
        return 0;
    }

    /** Each row's freshness in milliseconds, in rising order. */
    private double[] measure(ServerProcess mysql, Workspace workspace, String views) throws Exception {
        try (TestDatabase database = mysql.server().newDatabase();
                LiveWarehouse live = new LiveWarehouse(
                        database, workspace.resolve(database.name()), UpdateSettings.DEFAULTS, views);
                Connection reader = database.connect()) {
            live.urgent.insert(-1);
            live.sender.awaitLoaded();
            PollingWait.await(
                    "a view to run",
                    Duration.ofMinutes(1),
                    () -> views.isEmpty() || !refreshes(database).isEmpty());
            double[] millis = probe(live, reader);
            if (!views.isEmpty()
                    && live.status().views().stream()
                            .anyMatch(view -> !view.status().error().isEmpty())) {
                throw new IllegalStateException("a view fails: " + live.status().views());
            }
            Arrays.sort(millis);
            return millis;
        }
    }

    private double[] probe(LiveWarehouse live, Connection reader) throws SQLException {
        double[] millis = new double[seconds * ROWS_PER_SECOND];
        long startNanos = System.nanoTime();
        try (PreparedStatement newest = reader.prepareStatement("select max(n) from urgent")) {
            for (int sent = 0, seen = 0; seen < millis.length; ) {
                if (sent < millis.length && System.nanoTime() - startNanos >= sent * ROW_NANOS) {
                    live.urgent.insert(sent++);
                    live.sender.flush();
                }
                LockSupport.parkNanos(seen < sent ? POLL_NANOS : startNanos + sent * ROW_NANOS - System.nanoTime());
                try (ResultSet row = newest.executeQuery()) {
                    for (long last = row.next() ? row.getLong(1) : -1; seen <= last; seen++) {
                        millis[seen] = (System.nanoTime() - startNanos - seen * ROW_NANOS) / 1e6;
                    }
                }
            }
        }
        return millis;
    }

    private static List<String> refreshes(TestDatabase database) {
        return database.rows("select id from information_schema.processlist where db = database()"
                + " and info like '%freshet_view%' and id <> connection_id()");
    }

    private static long hashesIn(TestDatabase database) {
        long startNanos = System.nanoTime();
        database.rows("select " + hashing(TRIAL_HASHES));
        return TRIAL_HASHES * Duration.ofSeconds(VIEW_SECONDS).toNanos() / (System.nanoTime() - startNanos);
    }

    private static String hashing(long hashes) {
        return "benchmark(" + hashes + ", sha2(rand(), 256))";
    }

    private static String views(int count, String work) {
        return IntStream.range(0, count)
                .mapToObj(i -> "slow" + i + ": {sql: 'select count(*) + " + work + " as n from urgent'}")
                .collect(Collectors.joining(", "));
    }
}
