package dev.freshet.experiments.speed;

import dev.freshet.experiments.rig.IdleWait;
import dev.freshet.experiments.rig.RowAgeProbe;
import dev.freshet.experiments.rig.RunSamples;
import dev.freshet.experiments.rig.RunningService;
import dev.freshet.regulator.FlowRegulator;
import dev.freshet.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** The contests of time: how fresh rows are, how soon a service is ready, and what it uses while idle. */
final class LatencyContests {
    private static final int ROWS_PER_SECOND = 10_000;
    private static final int BARE_ROWS = 50;
    private static final int BARE_COMMITS = 400;
    private static final Duration WARM_UP = Duration.ofSeconds(25);
    private static final Duration WINDOW = Duration.ofSeconds(5);
    private static final List<String> FLUSH_INTERVALS = List.of("1 ms", "5 ms", "20 ms");

    private LatencyContests() {}

    static void freshness(SpeedRig bench) throws Exception {
        String work = "freshness at 10,000 rows/s";
        try (RunningService freshet = bench.freshet(RunningService.pipeline("ticks"));
                FlowRegulator sender = freshet.sender("pulse").open();
                PeerProcess flink = new PeerProcess()) {
            RowAgeProbe pulse = new RowAgeProbe(freshet.database(), "tick", RowAgeProbe.through(List.of(sender)));
            pulse.measure(ROWS_PER_SECOND, bench.scaled(WARM_UP));
            try (FlinkTicks warmUp = new FlinkTicks(flink, freshet.database(), FLUSH_INTERVALS.get(0))) {
                warmUp.pulse().measure(ROWS_PER_SECOND, bench.scaled(WARM_UP));
            }
            for (int run = 0; run < bench.runs(); run++) {
                RowAgeProbe.Ages ours = inItsStride(pulse, bench.scaled(WINDOW));
                pulse.requireAllRows();
                double bareMillis = bareCommitMillis(freshet.database());
                RowAgeProbe.Ages flinks = atItsBest(flink, freshet.database(), bench.scaled(WINDOW));
                bench.figures().add(work, "Freshet, median ms", ours.millis(50));
                bench.figures().add(work, "Freshet, p99 ms", ours.millis(99));
                bench.figures().add(work, "bare 50-row commit, median ms", bareMillis);
                bench.figures().add(work, "Flink, median ms", flinks.millis(50));
                bench.figures().add(work, "Flink, p99 ms", flinks.millis(99));
                bench.figures().add(work, "median, in bare commits", ours.millis(50) / bareMillis);
                bench.figures().add(work, "p99, of Flink's", ours.millis(99) / flinks.millis(99));
            }
        }
    }

    static void start(SpeedRig bench) throws Exception {
        String work = "start to `ready`";
        for (int run = 0; run < bench.runs(); run++) {
            try (RunningService freshet = bench.freshet(RunningService.pipeline("ticks"))) {
                Duration window = bench.scaled(WINDOW.multipliedBy(2));
                Thread.sleep(window.toMillis() / 2);
                Duration before = freshet.process().cpuTime();
                Thread.sleep(window.toMillis());
                double idleShare =
                        (double) freshet.process().cpuTime().minus(before).toNanos() / window.toNanos();

                long startNanos = System.nanoTime();
                try (PeerProcess flink = new PeerProcess();
                        FlinkTicks job = new FlinkTicks(flink, freshet.database(), FLUSH_INTERVALS.get(0))) {
                    double flinks = (System.nanoTime() - startNanos) / 1e9;
                    bench.figures().add(work, "Freshet, s", freshet.startSeconds());
                    bench.figures().add(work, "Flink, s", flinks);
                    bench.figures().add(work, "of Flink's time", freshet.startSeconds() / flinks);
                }
                bench.figures().add("an idle service", "% of a core", 100 * idleShare);
            }
        }
    }

    private static RowAgeProbe.Ages atItsBest(PeerProcess flink, TestDatabase freshets, Duration window)
            throws Exception {
        List<RowAgeProbe.Ages> tried = new ArrayList<>();
        for (String flush : FLUSH_INTERVALS) {
            try (FlinkTicks job = new FlinkTicks(flink, freshets, flush)) {
                tried.add(inItsStride(job.pulse(), window));
                job.pulse().requireAllRows();
            }
        }
        return Collections.min(tried, Comparator.comparingDouble(ages -> ages.millis(99)));
    }

    /** A new job's generated code is cold. */
    private static RowAgeProbe.Ages inItsStride(RowAgeProbe pulse, Duration window) throws Exception {
        IdleWait.await();
        pulse.measure(ROWS_PER_SECOND, window.dividedBy(2));
        return pulse.measure(ROWS_PER_SECOND, window);
    }

    private static double bareCommitMillis(TestDatabase database) throws SQLException {
        database.execute("drop table if exists bare", "create table bare like tick");
        IdleWait.await();
        RunSamples millis = new RunSamples();
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            for (long first = 0; first < BARE_COMMITS * BARE_ROWS; first += BARE_ROWS) {
                String insert = LongStream.range(first, first + BARE_ROWS)
                        .mapToObj(RowAgeProbe::line)
                        .collect(Collectors.joining("),(", "insert into bare values (", ")"));
                long startNanos = System.nanoTime();
                statement.execute(insert);
                connection.commit();
                millis.add((System.nanoTime() - startNanos) / 1e6);
            }
        }
        return millis.median();
    }
}
