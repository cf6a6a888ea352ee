package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.records.log.DurableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MendedFilesTest {
    private static final String PIPELINE = """
            name: till
            timezone: Europe/Oslo
            sources:
              sales: {columns: {id: int, amount: "decimal(9,2)", at: instant, note: text}}
            steps:
              named: {from: sales, rename: {amount: net}}
              taxed: {from: named, derive: {gross: net * 2}}
              good: {from: taxed, check: {positive: gross > 0}}
            tables:
              sale: {from: good}
            """;

    @TempDir
    Path folder;

    @Test
    void linesThatAStepRejectedAreMendedAndTheirRejectsCannotBeReplayed() throws IOException {
        write(PIPELINE);
        give("load", "5", "-6.5", "x", "-8").exitedWith(3);

        assertThat(give("load", "5", "6.5", "7", "-8").exitedWith(0).out()).contains("mended: 2 new rows");
        assertThat(rows("select status from freshet_rejects order by origin"))
                .containsExactly("superseded", "superseded", "open");
        assertThat(give("load", "5", "66", "7", "8").failedWith(1)).contains("at row 2,", "--as-new");

        write(PIPELINE.replace("gross > 0", "gross > -100"));
        Invocation.of("apply", pipeline()).exitedWith(0);
        Invocation.of("replay", pipeline()).exitedWith(0);
        assertThat(amounts()).containsExactly("5.00", "6.50", "7.00", "-8.00");
        assertThat(give("load", "5", "6.5", "7", "8").failedWith(1)).contains("at row 4,");
    }

    @Test
    void aRowThatAnotherTableHasIsNotMended() throws IOException {
        write(PIPELINE + "  everything: {from: named}\n");
        give("load", "5", "-6").exitedWith(3);

        assertThat(give("load", "5", "6").failedWith(1)).contains("--as-new");
    }

    @Test
    void sendTakesMendedFilesAndLoadsOthersOnlyAsNew() throws IOException {
        write(PIPELINE);
        try (Serving service = new Serving("run", pipeline(), "--listen", "0")) {
            give("send", "5", "-6").exitedWith(3);
            give("send", "5", "6").exitedWith(0);

            Path other = Files.writeString(folder.resolve("other.csv"), "id,amount\n9,1\n");
            Path edited = file("5", "7");
            Invocation refused =
                    Invocation.of("send", pipeline(), other, edited).exitedWith(1);
            assertThat(refused.out()).contains("other.csv: 1 row");
            assertThat(amounts()).containsExactly("5.00", "6.00", "1.00");

            Invocation.of("send", pipeline(), edited, "--as-new").exitedWith(0);
            assertThat(amounts()).containsExactly("5.00", "5.00", "6.00", "7.00", "1.00");
        }
    }

    @Test
    void withNoRecordOfAPathsRowsTheFactTableTellsWhetherAFileIsNew() throws IOException {
        write(PIPELINE);
        give("load", "5", "6").exitedWith(0);
        forgetSentRows();

        assertThat(give("load", "7", "6").failedWith(1)).contains("--as-new");
        assertThat(give("load", "7", "8").exitedWith(0).out()).contains("loaded as a new file");
        forgetSentRows();
        try (Serving service = new Serving("run", pipeline(), "--listen", "0")) {
            assertThat(give("send", "7", "9").failedWith(1)).contains("--as-new");
            give("send", "1", "2").exitedWith(0);
        }
        assertThat(amounts()).containsExactly("1.00", "5.00", "7.00", "2.00", "6.00", "8.00");
    }

    @Test
    void aFactTablesRowIsRecognisedThoughItLacksALaterColumn() throws IOException {
        write(PIPELINE.replace(", note: text", ""));
        give("load", "5", "6").exitedWith(0);
        forgetSentRows();
        write(PIPELINE);
        Invocation.of("apply", pipeline()).exitedWith(0);

        assertThat(give("load", "7", "6").failedWith(1)).contains("--as-new");
    }

    private void forgetSentRows() throws IOException {
        DurableFiles.deleteTree(folder.resolve(".freshet/till/sent-rows"));
    }

    private void write(String pipeline) throws IOException {
        Files.writeString(pipeline(), pipeline);
    }

    private Path pipeline() {
        return folder.resolve("till.yaml");
    }

    private Invocation give(String command, String... amounts) throws IOException {
        return Invocation.of(command, pipeline(), file(amounts));
    }

    private Path file(String... amounts) throws IOException {
        StringBuilder text = new StringBuilder("id,amount,at,note\n");
        for (int id = 0; id < amounts.length; id++) {
            text.append(id + "," + amounts[id] + ",2026-02-03 09:00:00.25,\"a \"\"b\"\" é\"\n");
        }
        return Files.writeString(folder.resolve("sales.csv"), text);
    }

    private List<String> amounts() {
        return rows("select net from sale order by id, net");
    }

    private List<String> rows(String query) {
        return Invocation.rows(pipeline(), query);
    }
}
