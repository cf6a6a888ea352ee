package dev.freshet.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.freshet.engine.batch.BatchRunner;
import dev.freshet.engine.plan.Plan;
import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each folder of {@code cases}: a pipeline, the files of each load, and the tables that must result. */
class CasesTest {
    private static final Path CASES = Path.of("src/test/resources/cases");
    private static final ObjectMapper JSON =
            new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

    /** Packs as small as these go by INSERT even where LOAD DATA is allowed. */
    private static final List<TestWarehouse> WAREHOUSES =
            List.of(TestWarehouse.DUCKDB, TestWarehouse.MYSQL_LOAD_DATA, TestWarehouse.MARIADB);

    static List<Arguments> cases() throws IOException {
        List<Arguments> cases = new ArrayList<>();
        try (Stream<Path> folders = Files.list(CASES)) {
            for (Path folder : folders.sorted().toList()) {
                // How an export is read does not depend on the warehouse.
                boolean export = JSON.readTree(folder.resolve("case.json").toFile())
                        .path("topic")
                        .asText()
                        .equals("exports");
                for (TestWarehouse warehouse : export ? List.of(TestWarehouse.DUCKDB) : WAREHOUSES) {
                    cases.add(Arguments.of(folder.getFileName().toString(), warehouse));
                }
            }
        }
        return cases;
    }

    @ParameterizedTest(name = "{0} on {1}")
    @MethodSource("cases")
    void theWarehouseHoldsWhatTheCaseExpectsAndBatchAgrees(String name, TestWarehouse warehouse, @TempDir Path work)
            throws IOException {
        Path folder = CASES.resolve(name);
        JsonNode expected = JSON.readTree(folder.resolve("case.json").toFile());
        List<String> pipeline = Invocation.words(
                folder.resolve("pipeline.yaml"), "--data-dir", work.resolve("data"), warehouse.options());
        boolean rejected = false;
        for (JsonNode load : expected.get("loads")) {
            Invocation loading = Invocation.of("load", pipeline, files(folder, load.valueStream(), work));
            assertThat(loading.exitCode()).as(loading.err()).isIn(0, 3);
            assertThat(loading.err()).contains(warehouse.announced);
            rejected |= loading.exitCode() == 3;
        }
        for (Map.Entry<String, JsonNode> table : expected.get("tables").properties()) {
            JsonNode columns = table.getValue().get("columns");
            assertThat(query("sql", pipeline, "select * from " + table.getKey())
                            .valueStream()
                            .map(row -> values(columns.valueStream().map(column -> row.get(column.asText())))))
                    .as(table.getKey())
                    .containsExactlyInAnyOrderElementsOf(table.getValue()
                            .get("rows")
                            .valueStream()
                            .map(row -> values(row.valueStream()))
                            .toList());
        }
        if (!expected.path("rejects").isNull()) {
            assertThat(query("rejects", pipeline))
                    .hasSize(expected.path("rejects").asInt());
            assertThat(rejected).isEqualTo(expected.path("rejects").asInt() > 0);
        }
        // A batch takes no snapshots, and remembers no file.
        if (warehouse == TestWarehouse.DUCKDB
                && !expected.get("loads").toString().matches(".*(--|@).*")) {
            List<String> files =
                    files(folder, expected.get("loads").valueStream().flatMap(JsonNode::valueStream), work);
            assertBatchAgrees(folder.resolve("pipeline.yaml"), files, pipeline, rejected, work);
        }
    }

    private static void assertBatchAgrees(
            Path file, List<String> files, List<String> loaded, boolean rejected, Path work) throws IOException {
        Path out = work.resolve("out");
        Invocation.of("batch", file, "--data-dir", work.resolve("unused"), files, "--out", out)
                .exitedWith(rejected ? 3 : 0);

        assertThat(work.resolve("unused")).doesNotExist();
        for (TableSpec table : Plan.of(Pipeline.read(file, Map.of())).tableSpecs()) {
            assertSameRows(out, table.name(), table.schema(), loaded);
        }
        if (rejected) {
            assertSameRows(out, "freshet_rejects", BatchRunner.REJECTS, loaded);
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

    /** {@code SOURCE=FILE@NAME} stands for a copy under that name, as when a file is edited in place. */
    private static List<String> files(Path folder, Stream<JsonNode> names, Path work) throws IOException {
        List<String> arguments = new ArrayList<>();
        for (JsonNode name : names.toList()) {
            String[] parts = name.asText().split("[=@]", -1);
            arguments.add(
                    parts.length < 3
                            ? name.asText().replace("=", "=" + folder + "/")
                            : parts[0] + "="
                                    + Files.write(
                                            work.resolve(parts[2]), Files.readAllBytes(folder.resolve(parts[1]))));
        }
        return arguments;
    }

    private static JsonNode query(Object... arguments) throws IOException {
        return JSON.readTree(Invocation.of(Invocation.words(arguments), "--format", "json")
                .exitedWith(0)
                .out());
    }

    private static List<String> values(Stream<JsonNode> row) {
        return row.map(value -> value.isNumber()
                        ? value.decimalValue().stripTrailingZeros().toPlainString()
                        : value.toString())
                .toList();
    }
}
