package dev.freshet.adsa.ingest;

import static dev.freshet.adsa.ingest.DirectSenderTest.upTo;
import static dev.freshet.adsa.ingest.IngestRig.PATIENCE;
import static dev.freshet.adsa.ingest.IngestRig.SALES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.freshet.adsa.log.LogLimits;
import dev.freshet.records.FreshetException;
import dev.freshet.regulator.FlowRegulator;
import dev.freshet.regulator.Source;
import dev.freshet.regulator.Transaction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** From the Java client to the log, through outages, kills, and folders that were tampered with. */
class DeliveryTest {
    private static final String LARGE = "x".repeat(100_000);
    private static final long FORGETFUL = 8;

    @TempDir
    Path folder;

    private Path spool;
    private IngestRig area;

    @BeforeEach
    void start() {
        spool = folder.resolve("spool");
        area = new IngestRig(folder.resolve("log")).start();
    }

    @AfterEach
    void stop() {
        area.close();
    }

    @Test
    void aRowGoesByItselfAndItsRejectIsCounted() throws Exception {
        try (FlowRegulator regulator = client().open()) {
            regulator.source("sales", SALES).insert(1, "tea");
            assertThat(area.next().changes().get(0).rows()).hasToString("[+[1, tea]]");
            area.log.rejected(1, 1);
            area.log.loadedThrough(1);
            assertThat(regulator.awaitLoaded(PATIENCE)).isTrue();
            assertThat(regulator.rejectedRows()).isEqualTo(1);
        }
    }

    @Test
    void whatWasSpooledInAnOutageArrivesAfterIt() throws Exception {
        area.close();
        send(client(), 0, 10);
        area.start();
        send(client(), 10, 20);
        assertThat(area.load(20)).isEqualTo(upTo(20));
    }

    @Test
    void aFullLogAndAFullSpoolHoldTheSourceBackUntilTheLogIsTrimmed() throws Exception {
        restartWithMaxSize(1 << 20);
        try (FlowRegulator regulator = client().maxSpoolBytes(1 << 20).open()) {
            Source sales = regulator.source("sales", SALES);
            CompletableFuture<Void> source =
                    CompletableFuture.runAsync(() -> upTo(100).forEach(id -> sales.insert(id, LARGE)));
            await().atMost(PATIENCE).until(area.log::isNearlyFull);
            assertThat(source).isNotDone();
            assertThat(area.load(100)).isEqualTo(upTo(100));
            assertThat(source).succeedsWithin(PATIENCE);
        }
    }

    @Test
    void aTransactionLargerThanTheLogWaitsInTheSpoolUntilTheLogMayGrow() throws Exception {
        restartWithMaxSize(1 << 20);
        try (FlowRegulator regulator = client().open()) {
            Transaction transaction = regulator.begin();
            upTo(30).forEach(id -> transaction.insert(regulator.source("sales", SALES), id, LARGE));
            transaction.commit();
            assertThatThrownBy(regulator::awaitLoaded).hasMessageContaining("larger than log.max_size");
        }
        assertThat(area.log.lastPosition()).isZero();
        restartWithMaxSize(4 << 20);
        client().open().close();
        assertThat(area.load(30)).isEqualTo(upTo(30));
    }

    @Test
    void aProgramThatIsKilledResumesFromItsCursor() throws Exception {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        for (int kill = 0; kill < 2; kill++) {
            long before = area.log.lastPosition();
            Process program = new ProcessBuilder(
                            java,
                            "-XX:TieredStopAtLevel=1",
                            "-cp",
                            System.getProperty("java.class.path"),
                            Counter.class.getName(),
                            spool.toString(),
                            String.valueOf(area.address.getPort()))
                    .start();
            try {
                // Blocks of the program that was killed may still be arriving, so they do not show that this one runs.
                assertThat(program.getInputStream().read()).isNotNegative();
                await().atMost(PATIENCE).until(() -> area.log.lastPosition() > before + 5);
                assertThatThrownBy(() -> client().open()).hasMessageContaining("in use by another Freshet");
            } finally {
                program.destroyForcibly().waitFor();
            }
        }
        try (FlowRegulator regulator = client().open()) {
            int rows = Integer.parseInt(regulator.cursor().orElseThrow());
            assertThat(area.load(rows)).isEqualTo(upTo(rows));
            assertThat(regulator.awaitLoaded(PATIENCE)).isTrue();
            assertThat(area.isAllRead()).isTrue();
        }
    }

    @Test
    void aSpoolCutInsideItsLastRecordGoesBackToThatCursor() throws Exception {
        area.close();
        send(client(), 0, 3);
        send(client(), 3, 6);
        cutTail(spool);
        area.start();
        try (FlowRegulator regulator = client().open()) {
            assertThat(regulator.cursor()).contains("3");
        }
        send(client(), 3, 6);
        assertThat(area.load(6)).isEqualTo(upTo(6));
    }

    @Test
    void aLogCutInsideItsLastRecordGetsItAgain() throws Exception {
        send(client(), 0, 3);
        send(client(), 3, 6);
        area.close();
        cutTail(area.folder);
        assertThat(area.start().log.lastPosition()).isEqualTo(1);
        send(client(), 6, 9);
        assertThat(area.load(9)).isEqualTo(upTo(9));
    }

    @Test
    void aSpoolRestoredFromABackupIsAStop() throws Exception {
        send(client(), 0, 3);
        Path backup = copy(spool, "backup");
        send(client(), 3, 6);
        spool = backup;
        assertStops("has 2 blocks of sender \"till\" up to cursor \"6\", but only 1 were made here");
    }

    @Test
    void aClonedSpoolIsAStopEvenWithTheSameRows() throws Exception {
        send(client(), 0, 3);
        Path clone = copy(spool, "clone");
        send(client(), 3, 6);
        area.close();
        spool = clone;
        send(client(), 3, 6);
        area.start();
        assertStops("they are not the ones made here");
    }

    @Test
    void aWipedSpoolIsAStopEvenOnceItIsLonger() throws Exception {
        send(client(), 0, 3);
        area.close();
        spool = folder.resolve("wiped");
        send(client(), 0, 3);
        send(client(), 3, 6);
        area.start();
        assertStops("they are not the ones made here");
        assertThat(area.log.lastPosition()).isEqualTo(1);
    }

    @Test
    void aRestoredLogThatLacksWhatTheSpoolForgotIsAStop() throws Exception {
        send(client(), 0, 3);
        Path backup = copy(area.folder, "backup");
        send(client(), 3, 6);
        try (FlowRegulator regulator = client().maxSpoolBytes(FORGETFUL).open()) {
            await().atMost(PATIENCE).until(() -> !Files.exists(spool.resolve("0000000000000000001.segment")));
        }
        area.close();
        area = new IngestRig(backup).start();
        assertStops("it had confirmed 2, so its log was wiped or restored");
    }

    private FlowRegulator.Builder client() {
        return FlowRegulator.builder("till", spool).to(area.address);
    }

    private void restartWithMaxSize(long bytes) {
        area.close();
        area.settings = new LogLimits(bytes);
        area.start();
    }

    private void assertStops(String finding) {
        try (FlowRegulator regulator = client().open()) {
            assertThatThrownBy(regulator::awaitLoaded)
                    .isInstanceOf(FreshetException.class)
                    .hasMessageContainingAll(finding, "under a new sender name");
            assertThatThrownBy(() -> regulator.source("sales", SALES).insert(9, ""))
                    .hasMessageContaining(finding);
        }
    }

    /** One run of a program that commits these ids as one block. */
    private static void send(FlowRegulator.Builder client, long from, long to) {
        try (FlowRegulator regulator = client.open()) {
            Transaction transaction = regulator.begin();
            for (long id = from; id < to; id++) {
                transaction.insert(regulator.source("sales", SALES), id, "");
            }
            transaction.cursor(String.valueOf(to)).commit();
        }
    }

    private Path copy(Path original, String name) throws IOException {
        Path copy = Files.createDirectory(folder.resolve(name));
        for (Path segment : segments(original)) {
            Files.copy(segment, copy.resolve(segment.getFileName()));
        }
        return copy;
    }

    private static void cutTail(Path log) throws IOException {
        Path segment = segments(log).get(0);
        byte[] bytes = Files.readAllBytes(segment);
        Files.write(segment, Arrays.copyOf(bytes, bytes.length - 20));
    }

    private static List<Path> segments(Path log) throws IOException {
        try (Stream<Path> files = Files.list(log)) {
            return files.filter(file -> file.toString().endsWith(".segment")).toList();
        }
    }

    /** Counts on from its cursor until it is killed, or has counted for too long. */
    static final class Counter {
        private Counter() {}

        public static void main(String[] arguments) {
            try (FlowRegulator regulator = FlowRegulator.builder("till", Path.of(arguments[0]))
                    .to(arguments[1])
                    .open()) {
                System.out.println("open");
                Source sales = regulator.source("sales", SALES);
                Transaction transaction = regulator.begin();
                for (int id = regulator.cursor().map(Integer::parseInt).orElse(0); id < 20_000_000; id++) {
                    transaction
                            .insert(sales, id, "")
                            .cursor(String.valueOf(id + 1))
                            .commit();
                    if (id % 100 == 0) {
                        regulator.flush();
                    }
                }
            }
        }
    }
}
