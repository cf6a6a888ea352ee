package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.records.block.Block;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.net.Secret;
import dev.freshet.records.type.Schema;
import dev.freshet.records.wire.Frame;
import dev.freshet.records.wire.FrameCodec;
import dev.freshet.regulator.FlowRegulator;
import dev.freshet.regulator.Source;
import dev.freshet.regulator.SpoolFullException;
import dev.freshet.regulator.Transaction;
import dev.freshet.regulator.WhenFull;
import dev.freshet.testing.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A service in a process of its own, on the embedded warehouse. */
class RunningServiceTest {
    private static final String PIPELINE = """
            name: till
            sources:
              sales:
                columns: {amount: bigint, note: text}
            steps:
              checked: {from: sales, check: {positive: amount > 0}}
            tables:
              sale: {from: checked}
            """;

    @TempDir
    Path folder;

    @Test
    void sqlAndRejectsReadTheFileThatItHasLocked() throws IOException {
        Path pipeline = Files.writeString(folder.resolve("till.yaml"), PIPELINE);
        Path sales = Files.writeString(folder.resolve("sales.csv"), "amount,note\n1,tea\n-3,bun\n");
        try (FreshetProcess service = FreshetProcess.serving(folder, "run", pipeline, "--listen", "0")) {
            Invocation.of("send", pipeline, sales).exitedWith(3);

            assertThat(Invocation.rows(pipeline, "select * from sale")).containsExactly("1,tea");
            assertThat(Invocation.of("rejects", pipeline).exitedWith(0).out()).containsPattern("sales.csv:3.*positive");
            assertThat(service.isAlive()).isTrue();
        }
    }

    @Test
    void aBacklogOfThreeTimesItsHeapWaitsOutAnOutageAndThenLoads() throws Exception {
        String senders = FreshetProcess.freeAddress();
        Path pipeline = Files.writeString(folder.resolve("till.yaml"), """
                name: till
                sources: {sales: {columns: {amount: bigint, receipt: bytes}}}
                steps: {checked: {from: sales, check: {positive: amount > 0}}}
                tables: {sale: {from: checked}}
                warehouse: {services: "http://%s"}
                """.formatted(FreshetProcess.freeAddress()));
        // Bytes need no transcoding, and DuckDB compresses only values under 4 KiB.
        byte[] receipt = new byte[4_000];
        long rows = (192L << 20) / receipt.length;
        try (Serving warehouse = new Serving("warehouse", pipeline);
                FreshetProcess service = FreshetProcess.servingIn(
                        Map.of("_JAVA_OPTIONS", "-Xmx64m"), folder, "run", pipeline, "--listen", senders);
                // The spool is small, so the rows are all written only once nearly all are in the service's log.
                FlowRegulator regulator = FlowRegulator.builder("till", folder.resolve("spool"))
                        .to(senders)
                        .maxSpoolBytes(8 << 20)
                        .whenFull(WhenFull.THROW)
                        .open();
                Transaction transaction = regulator.begin()) {
            warehouse.close();
            Source sales = regulator.source("sales", Schema.parse("amount: bigint", "receipt: bytes"));
            for (long amount = 1; amount <= rows; amount++) {
                transaction.insert(sales, amount, receipt);
                commitOnceThereIsRoom(transaction, service);
            }

            try (Serving restarted = new Serving("warehouse", pipeline)) {
                whileAlive(service).until(() -> regulator.awaitLoaded(Duration.ofSeconds(1)));
                assertThat(Invocation.rows(
                                pipeline,
                                "select count(*), count(distinct amount), min(octet_length(receipt)) from sale"))
                        .containsExactly(rows + "," + rows + "," + receipt.length);
            }
        }
    }

    @Test
    void runningOutOfMemoryOnAConnectionsThreadEndsItWithOneLine() throws Exception {
        int port = Ports.free();
        Path pipeline = Files.writeString(folder.resolve("till.yaml"), PIPELINE);
        try (FreshetProcess service = FreshetProcess.servingIn(
                        Map.of("_JAVA_OPTIONS", "-Xmx24m"), folder, "run", pipeline, "--listen", port);
                Socket sender = new Socket(InetAddress.getLoopbackAddress(), port)) {
            ByteWriter frames = new ByteWriter();
            Stream.of(new Frame.Hello("till", 1, new Secret("")), new Frame.Ask(Block.MAX_BYTES))
                    .flatMap(frame -> Stream.of(FrameCodec.write(frame)))
                    .forEach(frames::write);
            // The header alone makes it set room aside for the block.
            sender.getOutputStream()
                    .write(frames.writeByte('D').writeInt(Block.MAX_BYTES).toByteArray());

            await().atMost(Duration.ofMinutes(1)).until(() -> !service.isAlive());

            assertThat(service.exitCode()).isEqualTo(1);
            assertThat(service.output()
                            .lines()
                            .dropWhile(line -> !line.startsWith("ready: "))
                            .skip(1))
                    .containsExactly("freshet: out of memory; give Java more, as with JAVA_OPTS=-Xmx2g");
        }
    }

    private static void commitOnceThereIsRoom(Transaction transaction, FreshetProcess service) {
        try {
            transaction.commit();
        } catch (SpoolFullException full) {
            whileAlive(service).ignoreException(SpoolFullException.class).untilAsserted(transaction::commit);
        }
    }

    private static ConditionFactory whileAlive(FreshetProcess service) {
        return await().pollInSameThread()
                .pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofMinutes(2))
                .failFast(
                        () -> assertThat(service.isAlive()).as(service.output()).isTrue());
    }
}
