package dev.freshet.cli.load;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.cli.Freshet;
import dev.freshet.cli.FreshetProcess;
import dev.freshet.cli.Invocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BatchCommandTest {
    private static final String PIPELINE = """
            name: shop
            sources:
              sales: {columns: {id: int not null, note: text}}
            steps:
              total: {from: sales, aggregate: {values: {sales: count(*)}}}
            tables:
              sale: {from: sales, key: [id]}
              total: {from: total}
            """;

    @TempDir
    Path folder;

    @Test
    void aFileWithNoRowsGivesHeadersAndAGrandTotal() throws IOException {
        batch("id,note\n").exitedWith(0);
        assertThat(output()).isEqualTo(Map.of("sale.csv", "id,note\n", "total.csv", "sales\n0\n"));
        assertThat(folder.resolve(".freshet")).doesNotExist();
    }

    @Test
    void rejectsAreListedAndDoNotOutliveTheNextRun() throws IOException {
        batch("id,note\n1,a\nx,b\n").exitedWith(3);
        assertThat(output().get("freshet_rejects.csv"))
                .startsWith("step,origin,reason,row_data\n")
                .contains("sales.csv:3");
        batch("id,note\n1,a\n1,\"\"\n2,\n", "--policy", "round-robin").exitedWith(0);
        assertThat(output()).isEqualTo(Map.of("sale.csv", "id,note\n1,\"\"\n2,\n", "total.csv", "sales\n3\n"));
    }

    @Test
    void textIsExactUnlessItIsMeantForASpreadsheet() throws IOException {
        batch("id,note\n-1,=1+1\n").exitedWith(0);
        assertThat(output()).containsEntry("sale.csv", "id,note\n-1,=1+1\n");
        batch("id,note\n-1,=1+1\n@x,y\n", "--spreadsheet").exitedWith(3);
        assertThat(output()).containsEntry("sale.csv", "id,note\n-1,\"'=1+1\"\n");
        assertThat(output().get("freshet_rejects.csv")).contains("\"'@x,y\"");
    }

    @Test
    void aFailureLeavesTheEarlierFilesAndNothingElse() throws IOException {
        batch("id,note\n1,a\n").exitedWith(0);
        Files.delete(folder.resolve("out/total.csv"));
        Files.createDirectory(folder.resolve("out/total.csv"));
        assertThat(batch("id,note\n2,b\n").failedWith(1)).contains("total.csv is a folder");
        Files.delete(folder.resolve("out/total.csv"));
        assertThat(output()).isEqualTo(Map.of("sale.csv", "id,note\n1,a\n"));
    }

    @Test
    void anInputIsNeverReplaced() throws IOException {
        batch("id,note\n1,a\n").exitedWith(0);
        Path out = folder.resolve("out");
        assertThat(Invocation.of("batch", folder.resolve("shop.yaml"), out.resolve("sale.csv"), "--out", out)
                        .failedWith(2))
                .contains("would replace the input");
    }

    @Test
    void anUnknownPolicyIsWrongUsage() throws IOException {
        assertThat(batch("id,note\n", "--policy", "minimum-cots").failedWith(2)).contains("\"minimum-cost\"");
    }

    @Test
    void aSignalLeavesNoFileAndWhatAKillLeavesGoesWithTheNextRun() throws IOException, InterruptedException {
        // Nested loops over this many rows do not end before they are stopped.
        Path pipeline = Files.writeString(folder.resolve("slow.yaml"), """
                name: slow
                sources:
                  sales: {columns: {id: int}}
                steps:
                  paired: {from: sales, join: {with: sales, match: {id: id}, algorithm: nested-loops}}
                tables:
                  paired: {from: paired}
                """);
        Path ids = Files.writeString(
                folder.resolve("ids.csv"),
                IntStream.range(0, 500_000).mapToObj(Integer::toString).collect(joining("\n", "id\n", "\n")));
        Path out = folder.resolve("out");
        for (boolean killed : List.of(false, true)) {
            try (FreshetProcess process =
                    new FreshetProcess(folder, Freshet.class, "batch", pipeline, ids, "--out", out)) {
                await().atMost(Duration.ofMinutes(2))
                        .until(() -> Files.exists(out.resolve(".freshet-batch/work/paired.csv")));
                assertThat(batch("id,note\n").failedWith(1)).contains("another batch is writing there");
                if (!killed) {
                    process.terminate();
                    assertThat(out).isEmptyDirectory();
                }
            }
        }
        batch("id,note\n").exitedWith(0);
        assertThat(output()).containsOnlyKeys("sale.csv", "total.csv");
    }

    private Invocation batch(String sales, String... options) throws IOException {
        return Invocation.of(
                "batch",
                Files.writeString(folder.resolve("shop.yaml"), PIPELINE),
                "sales=" + Files.writeString(folder.resolve("sales.csv"), sales),
                "--out",
                folder.resolve("out"),
                List.of(options));
    }

    private Map<String, String> output() throws IOException {
        Map<String, String> contents = new HashMap<>();
        try (Stream<Path> files = Files.list(folder.resolve("out"))) {
            for (Path file : files.toList()) {
                contents.put(file.getFileName().toString(), Files.readString(file));
            }
        }
        return contents;
    }
}
