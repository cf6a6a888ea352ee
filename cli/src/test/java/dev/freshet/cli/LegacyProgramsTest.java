package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The examples in C and COBOL, from their source code to warehouse tables. */
class LegacyProgramsTest {
    private static final Path EXAMPLES =
            Path.of(System.getProperty("freshet.root", ".."), "examples").toAbsolutePath();

    @TempDir
    Path folder;

    @Test
    void aProgramOnBerkeleyDbIsFollowedThroughAKillOfTheAgent() throws Exception {
        Toolchain.BERKELEY_DB.require();
        Path pipeline = build("berkeley-db", "item.cpy");
        Toolchain.run(folder, Files.readString(EXAMPLES.resolve("berkeley-db/movements.txt")), "./stock");

        try (Serving service = serve(pipeline)) {
            List<String> agent = List.of("agent", pipeline.toString(), "--to", service.address("senders"));
            try (FreshetProcess killed = FreshetProcess.serving(folder, agent)) {
                awaitRows(pipeline, "select id, on_hand, name from to_reorder", "2,3,Coffee beans");
                Toolchain.run(folder, "3 1 Cocoa\n".repeat(1_000), "./stock");
                assertThat(killed.isAlive()).as(killed.output()).isTrue();
            }
            Toolchain.run(folder, "2 20 Coffee beans\n", "./stock");
            try (Serving unused = new Serving(agent)) {
                awaitRows(
                        pipeline,
                        "select id, on_hand, movements from items order by 1",
                        "1,37,2",
                        "2,23,3",
                        "3,1006,1001");
                awaitRows(pipeline, "select count(*) from to_reorder", "0");
            }
        }
    }

    @Test
    void ofAnUnchangedCobolProgramOnlyWhatSucceededIsCaptured() throws Exception {
        Toolchain.GNUCOBOL.require();
        Path pipeline = build("cobol", "account.cpy");
        String accounts = "select account_id, holder, postings, balance from accounts order by 1";

        try (Serving service = serve(pipeline);
                Serving unused = new Serving("agent", pipeline, "--to", service.address("senders"))) {
            assertThat(runCobol("./bank", Files.readString(EXAMPLES.resolve("cobol/orders.txt"))))
                    .contains("OPEN 000002 02", "OPEN 000001 22", "SHUT 000008 23");
            awaitRows(pipeline, accounts, "1,Corner bakery,2,200.50", "2,Bicycle shop,1,-19.99");
            awaitRows(pipeline, "select branch, accounts, balance from branches", "EAST,2,180.51");

            compileAndRunSequentialDelete();
            awaitRows(pipeline, accounts, "2,Bicycle shop,1,-19.99");

            runCobol("./bank", "NEW\n");
            awaitRows(pipeline, accounts);
            awaitRows(pipeline, "select count(*) from freshet_rejects", "0");
        }
    }

    /** It removes the record that was read, though the record area names another by then. */
    private void compileAndRunSequentialDelete() throws IOException, InterruptedException {
        Files.writeString(folder.resolve("first.cob"), """
                IDENTIFICATION DIVISION. PROGRAM-ID. DROP-FIRST.
                ENVIRONMENT DIVISION. INPUT-OUTPUT SECTION. FILE-CONTROL.
                SELECT ACCOUNTS ASSIGN TO "accounts" ORGANIZATION INDEXED ACCESS SEQUENTIAL
                    RECORD KEY ACCOUNT-ID ALTERNATE RECORD KEY BRANCH WITH DUPLICATES.
                DATA DIVISION. FILE SECTION. FD ACCOUNTS. COPY "account.cpy".
                PROCEDURE DIVISION.
                    OPEN I-O ACCOUNTS. READ ACCOUNTS. MOVE 2 TO ACCOUNT-ID. DELETE ACCOUNTS. CLOSE ACCOUNTS.
                    OPEN INPUT ACCOUNTS. READ ACCOUNTS. DISPLAY ACCOUNT-ID. CLOSE ACCOUNTS. STOP RUN.
                """);
        Path library = EXAMPLES.resolveSibling("source-flow-regulator/src/main/c");
        Toolchain.run(
                folder,
                "",
                "cobc",
                "-x",
                "-free",
                "-fcallfh=freshet_fh",
                "first.cob",
                library.resolve("freshet_fh.c"),
                library.resolve("freshet.c"));
        assertThat(runCobol("./first", "")).isEqualTo("000002\n");
    }

    private String runCobol(String program, String input) throws IOException, InterruptedException {
        return Toolchain.run(folder, input, "env", "FRESHET_SPOOLS=spool", program);
    }

    private Path build(String example, String copybook) throws IOException, InterruptedException {
        Path source = EXAMPLES.resolve(example);
        Toolchain.run(folder, "", source.resolve("build"));
        Files.copy(source.resolve(copybook), folder.resolve(copybook));
        return Files.copy(source.resolve("pipeline.yaml"), folder.resolve("pipeline.yaml"));
    }

    private static Serving serve(Path pipeline) {
        return new Serving("run", pipeline, "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0");
    }

    private static void awaitRows(Path pipeline, String query, String... rows) {
        await().atMost(Duration.ofMinutes(1))
                .pollDelay(Duration.ZERO)
                .untilAsserted(
                        () -> assertThat(Invocation.rows(pipeline, query)).containsExactly(rows));
    }
}
