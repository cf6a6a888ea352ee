package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.records.type.Schema;
import dev.freshet.regulator.FlowRegulator;
import dev.freshet.regulator.Source;
import dev.freshet.regulator.SpoolFullException;
import dev.freshet.regulator.WhenFull;
import dev.freshet.testing.DatabaseServer;
import dev.freshet.testing.TcpProxy;
import dev.freshet.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real service whose log holds a tenth of what is sent, and whose clock never calls for a commit or a checkpoint. */
class SmallLogTest {
    private static final int LOG_BYTES = 1 << 20;
    private static final String PIPELINE = """
            name: notes
            sources:
              notes: {columns: {n: bigint not null, note: text}}
            steps:
              kinds: {from: notes, derive: {kind: length(note)}}
              totals: {from: kinds, aggregate: {by: [kind], values: {notes: count(*), total: sum(n)}}}
            tables:
              note: {from: notes}
              total: {from: totals, group: hourly}
            groups: {hourly: {every: 1h}}
            log: {max_size: 1MiB, checkpoint_every: 1h}
            """;
    private static final String NOTE = "x".repeat(2_000);
    private static final long ROWS = 10L * LOG_BYTES / NOTE.length();

    private final TestDatabase database = DatabaseServer.shared().newDatabase();
    private final String address = FreshetProcess.freeAddress();
    private volatile boolean warehouseDown;
    private long sent;

    @TempDir
    Path folder;

    SmallLogTest() throws IOException {}

    @AfterEach
    void dropDatabase() {
        database.close();
    }

    @Test
    void aFileOfManyTimesTheLogLoads() throws IOException {
        StringBuilder csv = new StringBuilder("n,note\n");
        for (long n = 1; n <= ROWS; n++) {
            csv.append(n).append(',').append(NOTE).append('\n');
        }
        Path file = Files.writeString(folder.resolve("notes.csv"), csv);

        Invocation.of("load", pipeline(), file, "--warehouse", database.url()).exitedWith(0);

        assertAllLoaded();
    }

    @Test
    void anHourlyGroupDoesNotBlockTheLogAndSigtermLeavesNothingToReplay() throws Exception {
        try (FreshetProcess service = FreshetProcess.serving(folder, run(database.url()))) {
            try (FlowRegulator sender = sender()) {
                sendAll(sender);
            }
            assertThat(service.terminate()).as(service.output()).isZero();
            assertThat(service.output()).contains("stopped: all that was staged is loaded");
        }
        assertAllLoaded();
        // Had the log more than the warehouse, the rows would not all be there.
        assertThat(checkpoints()).isEqualTo(database.rows("select distinct position from freshet_positions"));
    }

    @Test
    void whileTheWarehouseIsDownSendersAreHeldBackAndThenAllLoads() throws Exception {
        DatabaseServer server = database.server();
        TcpProxy.Relay unlessDown = (from, to) -> {
            if (!warehouseDown) {
                TcpProxy.Relay.VERBATIM.carry(from, to);
            }
        };
        try (TcpProxy proxy = new TcpProxy(server.host(), server.port(), unlessDown, unlessDown);
                Serving service = new Serving(
                        run(new DatabaseServer(server.flavor(), "127.0.0.1", proxy.port()).url(database.name())))) {
            warehouseDown = true;
            proxy.cut();
            try (FlowRegulator sender = sender()) {
                await().atMost(Duration.ofMinutes(1))
                        .during(Duration.ofSeconds(1))
                        .until(() -> sendUntilFull(sender) == 0 && logBytes() > LOG_BYTES / 2);
                assertThat(sent).isLessThan(ROWS / 4);
                assertThat(logBytes()).isLessThan(LOG_BYTES * 11L / 10);

                warehouseDown = false;
                sendAll(sender);
            }
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> database.rows("select count(*) from note").equals(List.of(Long.toString(ROWS))));
        }
        assertAllLoaded();
    }

    private Path pipeline() throws IOException {
        return Files.writeString(folder.resolve("notes.yaml"), PIPELINE);
    }

    private List<String> run(String url) throws IOException {
        return Invocation.words("run", pipeline(), "--listen", address, "--warehouse", url);
    }

    private FlowRegulator sender() {
        return FlowRegulator.builder("writer", folder.resolve("spool"))
                .to(address)
                .maxSpoolBytes(LOG_BYTES / 4)
                .whenFull(WhenFull.THROW)
                .open();
    }

    private void sendAll(FlowRegulator sender) {
        await().atMost(Duration.ofMinutes(1))
                .pollInterval(Duration.ofMillis(5))
                .until(() -> sendUntilFull(sender) == 0 && sent == ROWS);
    }

    /** Returns how many rows the spool took. */
    private long sendUntilFull(FlowRegulator sender) {
        Source notes = sender.source("notes", Schema.parse("n: bigint not null", "note: text"));
        long before = sent;
        try {
            for (; sent < ROWS; sent++) {
                notes.insert(sent + 1, NOTE);
            }
            return sent - before;
        } catch (SpoolFullException full) {
            return sent - before;
        }
    }

    private long logBytes() throws IOException {
        try (Stream<Path> files = Files.list(folder.resolve(".freshet/notes/log"))) {
            return files.mapToLong(file -> file.toFile().length()).sum();
        }
    }

    private List<String> checkpoints() throws IOException {
        try (Stream<Path> entries = Files.list(folder.resolve(".freshet/notes/state"))) {
            return entries.map(entry -> entry.getFileName().toString())
                    .filter(name -> name.startsWith("0"))
                    .map(name -> Long.toString(Long.parseLong(name)))
                    .toList();
        }
    }

    private void assertAllLoaded() {
        List<String> expected = List.of(ROWS + "|" + ROWS * (ROWS + 1) / 2);
        assertThat(database.rows("select count(*), sum(n) from note")).isEqualTo(expected);
        assertThat(database.rows("select notes, total from total")).isEqualTo(expected);
    }
}
