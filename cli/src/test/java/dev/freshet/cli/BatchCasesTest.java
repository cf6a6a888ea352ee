package dev.freshet.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.freshet.engine.batch.Batch;
import dev.freshet.engine.plan.Plan;
import dev.freshet.pipeline.Pipeline;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each folder of {@code cases} both ways, and compares the files of one with the warehouse of the other. */
class BatchCasesTest {
    private static final Path CASES = Path.of("src/test/resources/cases");

    static List<Path> cases() throws IOException {
        try (Stream<Path> folders = Files.list(CASES)) {
            return folders.sorted().toList();
        }
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("cases")
    void batchGivesTheTablesAndRejectsThatLoadDoes(Path folder, @TempDir Path work) throws IOException {
        List<String> files = new ObjectMapper()
                .readTree(folder.resolve("case.json").toFile())
                .get("loads")
                .valueStream()
                .flatMap(JsonNode::valueStream)
                .map(file -> file.asText().replace("=", "=" + folder + "/"))
                .toList();
        Path file = folder.resolve("pipeline.yaml");
        List<String> pipeline = Invocation.words(file, "--data-dir", work.resolve("data"));
        Path out = work.resolve("out");

        Invocation batch = Invocation.of("batch", pipeline, files, "--out", out);
        assertThat(work.resolve("data")).doesNotExist();
        batch.exitedWith(Invocation.of("load", pipeline, files).exitCode());

        for (TableSpec table : Plan.of(Pipeline.read(file, Map.of())).tableSpecs()) {
            assertSameRows(out, table.name(), table.schema(), pipeline);
        }
        if (batch.exitCode() == 3) {
            assertSameRows(out, "freshet_rejects", Batch.REJECTS, pipeline);
        } else {
            assertThat(out.resolve("freshet_rejects.csv")).doesNotExist();
        }
    }

    private static void assertSameRows(Path out, String table, Schema schema, List<String> pipeline)
            throws IOException {
        String query = schema.names().stream().collect(joining("\", \"", "select \"", "\" from \"" + table + "\""));
        List<String> loaded = Invocation.of("sql", pipeline, query, "--format", "csv", "--raw")
                .exitedWith(0)
                .out()
                .lines()
                .toList();
        assertThat(Files.readAllLines(out.resolve(table + ".csv")))
                .as(table)
                .startsWith(loaded.get(0))
                .containsExactlyInAnyOrderElementsOf(loaded);
    }
}
