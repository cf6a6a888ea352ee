package dev.freshet.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.cli.console.StopSignal;
import dev.freshet.cli.console.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Commands that are cut short, by a signal or by whatever takes their output. */
class EarlyEndTest {
    @TempDir
    Path folder;

    @Test
    void aSignalEndsTheDemoWithItsCheckAndLeavesNoFiles() throws Exception {
        try (FreshetProcess demo = new FreshetProcess(folder, Freshet.class, "demo", "--seconds", 600, "--rate", 100)) {
            await().atMost(Duration.ofMinutes(2)).until(() -> demo.output().contains("A shop") || !demo.isAlive());
            assertThat(demo.terminate()).as(demo.output()).isZero();
            assertThat(demo.output()).contains("equal to batch SQL");
        }
        assertThat(folder).isDirectoryNotContaining("glob:**/freshet-demo*");
    }

    @Test
    void aReaderThatHasSeenEnoughIsNoFailureButAFullDiskIs() throws IOException {
        Path pipeline = Files.writeString(folder.resolve("till.yaml"), """
                name: till
                sources: {sales: {columns: {amount: int}}}
                tables: {sale: {from: sales}}
                """);
        Invocation.of("load", pipeline, Files.writeString(folder.resolve("sales.csv"), "amount\n1\n"))
                .exitedWith(0);
        Pipe pipe = Pipe.open();
        pipe.source().close();
        try (OutputStream closedEarly = Channels.newOutputStream(pipe.sink())) {
            assertThat(queryInto(closedEarly, pipeline).exitedWith(0).err()).isEmpty();
        }
        OutputStream full = new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                throw new IOException("No space left on device");
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                write(0);
            }
        };
        assertThat(queryInto(full, pipeline).failedWith(1)).contains("cannot write the result: No space left");
    }

    private static Invocation queryInto(OutputStream out, Path pipeline) {
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int exitCode = Freshet.run(
                new Terminal(out, err, Map.of(), false),
                new StopSignal(),
                "sql",
                pipeline.toString(),
                "select * from range(100000)");
        return new Invocation(exitCode, "", err.toString(UTF_8));
    }
}
