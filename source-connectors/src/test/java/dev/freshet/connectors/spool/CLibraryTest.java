package dev.freshet.connectors.spool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.testing.Toolchain;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real programs write a spool through the C library, and the agent's code reads it. */
class CLibraryTest {
    @TempDir
    static Path programs;

    private final Shipped shipped = new Shipped();

    @TempDir
    Path spool;

    @BeforeAll
    static void compile() throws IOException, InterruptedException {
        Toolchain.C.require();
        compile("script", "-DFRESHET_SEGMENT_BYTES=4096");
    }

    @Test
    void theVectorsCallsGiveTheirBytes() throws Exception {
        compile(
                "vectors",
                "-DFRESHET_SEGMENT_BYTES=" + Vectors.SEGMENT_BYTES,
                "-DFRESHET_FIXED_MICROS=1770109200000000");

        assertThat(Toolchain.run(programs, String.join("\n", Vectors.lines("call")), "./vectors", spool))
                .isEmpty();

        assertThat(spool.toFile().list()).containsExactlyInAnyOrderElementsOf(Vectors.FILES);
        for (String file : Vectors.FILES) {
            byte[] written = Files.readAllBytes(spool.resolve(file));
            Arrays.fill(written, 16, file.equals(Vectors.HEAD) ? 24 : 16, (byte) 0);
            assertThat(written).as(file).isEqualTo(Vectors.bytes(file));
        }
    }

    @Test
    void whatWasNotCommittedAtAForkStaysTheParents() throws Exception {
        run("put 1apricot\nfork\nput 2currant\nfork\ncommit\nput 3avocado\ncommit");

        shipped.ship(spool);

        assertThat(shipped.changes).containsExactly("insert 2|currant", "insert 1|apricot", "insert 3|avocado");
    }

    @Test
    void aTransactionMayBeLargerThanASegmentAndABadRecordCostsOnlyItself() throws Exception {
        run("put 1apricot\ncommit\n" + "put 2currant\n".repeat(1_000) + "put 3fig\ncommit\nput 4rhubarb\ncommit");

        shipped.ship(spool);

        assertThat(shipped.changes)
                .hasSize(1_003)
                .contains("insert 4|rhubarb")
                .anyMatch(change -> change.startsWith("reject the record has 4 bytes where its layout has 8"));
    }

    @Test
    void aProgramOutlivesASpoolWithNoRoomAndTheLossIsReportedOnce() throws Exception {
        String calls = "put 1apricot\ncommit";
        assertThat(Toolchain.run(programs, calls, "sh", "-c", "ulimit -f 1; ./script \"$0\"", spool))
                .isEqualTo("commit: EFBIG\n");
        assertThat(Toolchain.run(programs, "count 1 0 99999", "env", "FRESHET_SPOOL_MIB=1", "./script", spool))
                .endsWith("count 1 0 99999: ENOSPC\n");
        assertThat(Toolchain.run(programs, calls, "./script", spool.resolve("head/below-a-file")))
                .isEqualTo("put 1apricot: EBADF\ncommit: EBADF\n");

        shipped.ship(spool);
        assertThat(Toolchain.run(programs, calls, "env", "FRESHET_SPOOL_MIB=1", "./script", spool))
                .isEmpty();
        shipped.ship(spool);

        assertThat(shipped.notices).singleElement().asString().contains("could not spool 2 of their transactions");
        assertThat(shipped.changes)
                .filteredOn(change -> change.startsWith("reject"))
                .hasSize(1);
        assertThat(shipped.changes).last().isEqualTo("insert 1|apricot");
    }

    /** The agent has no patience here, so it also takes entries from writers that are alive. */
    @Test
    void everyCommitArrivesOnceAndWholeThoughWritersAndTheAgentAreKilled() throws Exception {
        Random random = new Random(6);
        run("commit");
        List<Process> writers = new ArrayList<>();
        try {
            for (int writer = 0; writer < 4; writer++) {
                writers.add(startCounting(writer));
            }
            shipped.kills = () -> random.nextInt(300) == 0;
            for (int writer = 0; writer < writers.size(); writer++) {
                while (Files.size(acknowledgements(writer)) < 20_000) {
                    shipped.ship(spool);
                }
                writers.get(writer).destroyForcibly().waitFor();
            }
        } finally {
            writers.forEach(Process::destroyForcibly);
        }
        shipped.kills = () -> false;
        shipped.ship(spool);

        for (int writer = 0; writer < writers.size(); writer++) {
            String prefix = "insert " + writer + "|";
            List<String> rows = shipped.changes.stream()
                    .filter(row -> row.startsWith(prefix))
                    .toList();
            int acknowledged = Files.readAllLines(acknowledgements(writer)).size();
            assertThat(rows.size()).isIn(2 * acknowledged, 2 * acknowledged + 2);
            assertThat(rows)
                    .isEqualTo(Stream.iterate(0, row -> row < rows.size(), row -> row + 1)
                            .map(row -> prefix + String.format(Locale.ROOT, "%07d", row / 2))
                            .toList());
        }
    }

    private Process startCounting(int writer) throws IOException {
        Process process = new ProcessBuilder(programs.resolve("script").toString(), spool.toString())
                .redirectOutput(acknowledgements(writer).toFile())
                .start();
        try (OutputStream calls = process.getOutputStream()) {
            calls.write(("count " + writer + " 0 40000").getBytes(UTF_8));
        }
        return process;
    }

    private static Path acknowledgements(int writer) {
        return programs.resolve("acknowledged-" + writer);
    }

    private void run(String calls) throws IOException, InterruptedException {
        assertThat(Toolchain.run(programs, calls, "./script", spool)).isEmpty();
    }

    private static void compile(String program, String... options) throws IOException, InterruptedException {
        Path sources = Vectors.LIBRARY.resolve("main/c");
        List<Object> command = new ArrayList<>(List.of("cc", "-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror"));
        command.addAll(List.of(options));
        command.addAll(List.of("-I", sources, "-o", program, sources.resolve("freshet.c")));
        command.add(Vectors.LIBRARY.resolve("test/c/script.c"));
        Toolchain.run(programs, "", command.toArray());
    }
}
