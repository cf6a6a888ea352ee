package dev.freshet.experiments.paper;

import dev.freshet.experiments.rig.RowAgeProbe;
import dev.freshet.experiments.rig.RunningService;
import dev.freshet.records.Resources;
import dev.freshet.regulator.FlowRegulator;
import dev.freshet.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** The paper's future work: many sources, and readers that query the warehouse while it is loaded. */
final class ConcurrencyExperiment {
    private static final List<Integer> SOURCES = List.of(1, 10, 100, 500);
    private static final List<Integer> READERS = List.of(0, 1, 2, 8);
    private static final String REPORT =
            "select account, count(*), sum(amount) from (select * from tick order by id desc limit 10000) latest group by account";

    private ConcurrencyExperiment() {}

    static ExperimentReport sources(PaperRig lab) throws Exception {
        ExperimentReport findings = new ExperimentReport("1,250 rows/s from more and more sources", "sources");
        try (Resources resources = new Resources()) {
            RunningService service = resources.add(lab.service(RunningService.pipeline("ticks")));
            List<FlowRegulator> senders = new ArrayList<>();
            RowAgeProbe pulse = null;
            for (int sources : SOURCES) {
                while (senders.size() < sources) {
                    FlowRegulator sender = resources.add(
                            service.sender("source-" + senders.size()).open());
                    sender.awaitLoaded();
                    senders.add(sender);
                }
                pulse = pulse == null
                        ? lab.warmPulse(service, senders)
                        : pulse.goingOnThrough(RowAgeProbe.through(senders));
                for (int run = 0; run < lab.runs(); run++) {
                    Duration cpuBefore = service.process().cpuTime();
                    long startNanos = System.nanoTime();
                    findings.addAges("Freshet", sources, pulse.measure(PaperRig.PAPER_RATE, lab.window()));
                    long cpuNanos = service.process().cpuTime().minus(cpuBefore).toNanos();
                    findings.add(
                            "the service, % of a core",
                            "Freshet", sources, 100.0 * cpuNanos / (System.nanoTime() - startNanos));
                }
                pulse.requireAllRows();
            }
        }
        return findings;
    }

    static ExperimentReport readers(PaperRig lab) throws Exception {
        ExperimentReport findings = new ExperimentReport("1,250 rows/s beside readers that never pause", "readers");
        ExecutorService threads = Executors.newCachedThreadPool();
        try (RunningService service = lab.service(RunningService.pipeline("ticks"));
                FlowRegulator sender = service.sender("source").open()) {
            RowAgeProbe pulse = lab.warmPulse(service, List.of(sender));
            for (int run = 0; run < lab.runs(); run++) {
                for (int readers : READERS) {
                    long startNanos = System.nanoTime();
                    AtomicBoolean done = new AtomicBoolean();
                    List<Future<Long>> reading = Stream.generate(
                                    () -> threads.submit(() -> read(service.database(), done)))
                            .limit(readers)
                            .toList();
                    findings.addAges("Freshet", readers, pulse.measure(PaperRig.PAPER_RATE, lab.window()));
                    done.set(true);
                    long queries = 0;
                    for (Future<Long> reader : reading) {
                        queries += reader.get();
                    }
                    findings.add(
                            "queries a second", "Freshet", readers, queries * 1e9 / (System.nanoTime() - startNanos));
                }
            }
            pulse.requireAllRows();
        } finally {
            threads.shutdownNow();
        }
        return findings;
    }

    private static long read(TestDatabase database, AtomicBoolean done) throws SQLException {
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            long queries = 0;
            for (; !done.get(); queries++) {
                statement.execute(REPORT);
            }
            return queries;
        }
    }
}
