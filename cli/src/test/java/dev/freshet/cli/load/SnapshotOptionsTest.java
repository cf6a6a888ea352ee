package dev.freshet.cli.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.cli.Invocation;
import dev.freshet.cli.Serving;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SnapshotOptionsTest {
    @TempDir
    Path folder;

    private Path pipeline;

    @BeforeEach
    void writePipeline() throws IOException {
        pipeline = Files.writeString(folder.resolve("crm.yaml"), """
                name: crm
                timezone: Europe/Oslo
                sources:
                  customers: {key: [id], columns: {id: int, tier: text}}
                steps:
                  history: {from: customers, dimension: {surrogate_key: sk, history: [tier]}}
                tables:
                  customer: {from: customers}
                  history: {from: history}
                """);
    }

    @Test
    void absentKeysAreDeletedAsOfTheSnapshotsTime() throws IOException {
        load("1,gold\n2,tin\n3,tin\n", "--snapshot", "--as-of", "2026-01-01").exitedWith(0);
        load("1,gold\n3,gold\n", "--snapshot", "--as-of", "2026-01-02T12:00:00Z")
                .exitedWith(0);
        assertThat(customers()).containsExactly("1,gold", "3,gold");
        assertThat(Invocation.rows(pipeline, "select id, tier, valid_from, valid_to from history order by sk"))
                .containsExactly(
                        "1,gold,2025-12-31T23:00:00Z,",
                        "2,tin,2025-12-31T23:00:00Z,2026-01-02T12:00:00Z",
                        "3,tin,2025-12-31T23:00:00Z,2026-01-02T12:00:00Z",
                        "3,gold,2026-01-02T12:00:00Z,");
    }

    @Test
    void aTruncatedExportDeletesNothingPastTheLimit() throws IOException {
        load("1,gold\n2,tin\n3,tin\n", "--snapshot").exitedWith(0);
        load("1,gold\n", "--snapshot", "--max-deletes", "50%").exitedWith(3);
        assertThat(customers()).hasSize(3);
        assertThat(Invocation.of("rejects", pipeline, "--format", "json").out()).contains("50%");
        load("1,gold\n", "--snapshot", "--max-deletes", "2").exitedWith(0);
        assertThat(customers()).containsExactly("1,gold");
    }

    @Test
    void anExportWithNoRowsDeletesEveryKeyOnlyWhenItIsAllowedTo() throws IOException {
        load("1,gold\n2,tin\n", "--snapshot").exitedWith(0);

        load("", "--snapshot").exitedWith(3);
        assertThat(customers()).hasSize(2);
        assertThat(Invocation.of("rejects", pipeline, "--format", "json").out()).contains("--max-deletes 2");

        load("", "--snapshot", "--max-deletes", "2").exitedWith(0);
        assertThat(customers()).isEmpty();
    }

    @Test
    void aColumnThatAFileLacksStaysThroughSnapshotsRepairsAndRebuilds() throws IOException {
        load("1,gold\n2,tin\n3,tin\n").exitedWith(0);
        Path ids = folder.resolve("ids.csv");

        Invocation.of("load", pipeline, Files.writeString(ids, "id\n1\n2\n"), "--snapshot")
                .exitedWith(0);
        assertThat(customers()).containsExactly("1,gold", "2,tin");
        Invocation.of("reconcile", pipeline, "customers=" + ids).exitedWith(0);

        Invocation.of("reconcile", pipeline, "customers=" + Files.writeString(ids, "id\n1\n2\n4\n"), "--repair")
                .exitedWith(0);
        Invocation.of("rebuild", pipeline, "customer", "customers=" + ids).exitedWith(0);
        assertThat(customers()).containsExactly("1,gold", "2,tin", "4,");
    }

    @Test
    void sendTakesTheSameTerms() throws IOException {
        try (Serving service = new Serving("run", pipeline, "--listen", "0")) {
            export("send", "1,gold\n2,tin\n3,tin\n", "--snapshot", "--as-of", "2026-01-01")
                    .exitedWith(0);
            export("send", "1,gold\n", "--snapshot", "--max-deletes", "1").exitedWith(3);
            assertThat(customers()).hasSize(3);
            export("send", "1,gold\n3,tin\n", "--snapshot", "--as-of", "2026-01-02T12:00:00Z")
                    .exitedWith(0);
            assertThat(customers()).containsExactly("1,gold", "3,tin");
            assertThat(Invocation.rows(pipeline, "select id, valid_to from history where not is_current"))
                    .containsExactly("2,2026-01-02T12:00:00Z");
        }
    }

    @Test
    void wrongTermsAreWrongUsage() throws IOException {
        assertThat(load("", "--max-deletes", "5%").failedWith(2)).contains("add --snapshot");
        assertThat(load("", "--snapshot", "--max-deletes", "few").failedWith(2)).contains("such as 5%");
        assertThat(load("", "--snapshot", "--as-of", "noon").failedWith(2)).contains("--as-of: \"noon\" is not a time");
    }

    private Invocation load(String rows, String... options) throws IOException {
        return export("load", rows, options);
    }

    private Invocation export(String command, String rows, String... options) throws IOException {
        return Invocation.of(
                command,
                pipeline,
                Files.writeString(folder.resolve("export.csv"), "id,tier\n" + rows),
                List.of(options));
    }

    private List<String> customers() {
        return Invocation.rows(pipeline, "select * from customer order by id");
    }
}
