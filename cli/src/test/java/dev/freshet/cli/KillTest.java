package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.freshet.records.type.Schema;
import dev.freshet.regulator.FlowRegulator;
import dev.freshet.regulator.Source;
import dev.freshet.regulator.Transaction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Kills real processes in mid-stream. The rows have no key, so nothing but the protocol can keep them from doubling. */
class KillTest {
    private static final String PIPELINE = """
            name: counter
            sources:
              numbers: {columns: {n: bigint not null}}
            steps:
              bucketed: {from: numbers, derive: {bucket: n % 7}}
              totals: {from: bucketed, aggregate: {by: [bucket], values: {total: sum(n), facts: count(*)}}}
            tables:
              fact: {from: bucketed}
              total: {from: totals}
            groups: {default: {max_rows: 2000}}
            log: {checkpoint_every: 300ms}
            """;

    @TempDir
    Path folder;

    /** Sends 1, 2, 3... in transactions of ten, from its cursor on, until a file tells it to stop. */
    static final class Counter {
        /** Unchecked, it would pile up millions of rows while a service starts. */
        private static final int LEAD_ROWS = 5_000;

        public static void main(String[] arguments) throws InterruptedException {
            Path folder = Path.of(arguments[1]);
            try (FlowRegulator regulator = FlowRegulator.builder("counter", folder.resolve("spool"))
                            .to(arguments[0])
                            .open();
                    Transaction transaction = regulator.begin()) {
                Source numbers = regulator.source("numbers", Schema.parse("n: bigint not null"));
                long last = regulator.cursor().map(Long::parseLong).orElse(0L);
                while (!Files.exists(folder.resolve("stop"))) {
                    for (int i = 0; i < 10; i++) {
                        transaction.insert(numbers, ++last);
                    }
                    transaction.cursor(Long.toString(last)).commit();
                    if (last % LEAD_ROWS == 0) {
                        regulator.awaitLoaded();
                    } else if (last % 100 == 0) {
                        regulator.flush();
                    }
                }
                regulator.awaitLoaded();
                Files.writeString(folder.resolve("last"), Long.toString(last));
            } catch (IOException e) {
                throw new AssertionError(e);
            }
        }

        private Counter() {}
    }

    @ParameterizedTest
    @EnumSource(names = {"DUCKDB", "MYSQL_LOAD_DATA"})
    void killingSenderAndServiceLosesAndDoublesNothing(TestWarehouse warehouse) throws Exception {
        List<String> pipeline = pipeline(warehouse);
        String address = FreshetProcess.freeAddress();
        try (FreshetProcess sender = new FreshetProcess(folder, Counter.class, address, folder)) {
            try (FreshetProcess service = FreshetProcess.serving(folder, "run", pipeline, "--listen", address)) {
                awaitMoreFacts(pipeline, sender);
                assertThat(Invocation.of("run", pipeline, "--listen", "0").failedWith(1))
                        .contains("in use by another Freshet");
            }
            // The sender has outlived a service. The next service outlives the sender, and dies with its successor.
            try (FreshetProcess service = FreshetProcess.serving(folder, "run", pipeline, "--listen", address)) {
                awaitMoreFacts(pipeline, sender);
                sender.close();
                try (FreshetProcess successor = new FreshetProcess(folder, Counter.class, address, folder)) {
                    awaitMoreFacts(pipeline, successor);
                    service.close();
                }
            }
        }
        Files.createFile(folder.resolve("stop"));
        try (Serving service = new Serving("run", pipeline, "--listen", address)) {
            assertTimeoutPreemptively(
                    Duration.ofMinutes(2), () -> Counter.main(new String[] {address, folder.toString()}));
        }
        assertEachNumberOnce(pipeline, Long.parseLong(Files.readString(folder.resolve("last"))));
    }

    @Test
    void aKilledLoadGoesOnWhereItStopped() throws Exception {
        List<String> pipeline = pipeline(TestWarehouse.MYSQL_LOAD_DATA);
        long last = 200_000;
        Path file = Files.writeString(
                folder.resolve("numbers.csv"),
                LongStream.rangeClosed(1, last)
                        .mapToObj(Long::toString)
                        .collect(Collectors.joining("\n", "n\n", "\n")));
        try (FreshetProcess load = new FreshetProcess(folder, Freshet.class, "load", pipeline, file)) {
            await().atMost(Duration.ofMinutes(2))
                    .until(() -> Invocation.of("sql", pipeline, "select n from fact limit 1", "--format", "json")
                            .out()
                            .contains("\"n\""));
        }
        assertThat(facts(pipeline)).isLessThan(last);
        Invocation.of("load", pipeline, file).exitedWith(0);
        assertEachNumberOnce(pipeline, last);
    }

    private List<String> pipeline(TestWarehouse warehouse) throws IOException {
        return Invocation.words(Files.writeString(folder.resolve("counter.yaml"), PIPELINE), warehouse.options());
    }

    /** Waits for more than can have been on their way already. */
    private static void awaitMoreFacts(List<String> pipeline, FreshetProcess sender) {
        long before = facts(pipeline);
        await().atMost(Duration.ofMinutes(2))
                .until(() -> facts(pipeline) > before + Counter.LEAD_ROWS || !sender.isAlive());
        assertThat(sender.isAlive()).as(sender.output()).isTrue();
    }

    /** Counts the facts, and checks that a reader sees totals that agree with them. */
    private static long facts(List<String> pipeline) {
        String[] counts = Invocation.rows(
                        pipeline, "select (select count(*) from fact), (select coalesce(sum(facts), 0) from total)")
                .get(0)
                .split(",", -1);
        assertThat(counts[1]).isEqualTo(counts[0]);
        return Long.parseLong(counts[0]);
    }

    private static void assertEachNumberOnce(List<String> pipeline, long last) {
        assertThat(Invocation.rows(pipeline, "select count(*), count(distinct n), min(n), max(n) from fact"))
                .containsExactly(last + "," + last + ",1," + last);
        assertThat(Invocation.rows(pipeline, "select bucket, total, facts from total order by 1"))
                .isEqualTo(
                        Invocation.rows(pipeline, "select bucket, sum(n), count(*) from fact group by 1 order by 1"));
    }
}
