package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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

    static List<Arguments> cases() throws IOException {
        try (Stream<Path> folders = Files.list(CASES)) {
            return folders.sorted()
                    .flatMap(folder -> Stream.of(TestWarehouse.values())
                            .map(warehouse -> Arguments.of(folder.getFileName().toString(), warehouse)))
                    .toList();
        }
    }

    @ParameterizedTest(name = "{0} on {1}")
    @MethodSource("cases")
    void theWarehouseHoldsWhatTheCaseExpects(String name, TestWarehouse warehouse, @TempDir Path data)
            throws IOException {
        Path folder = CASES.resolve(name);
        JsonNode expected = JSON.readTree(folder.resolve("case.json").toFile());
        List<String> pipeline =
                Invocation.words(folder.resolve("pipeline.yaml"), "--data-dir", data, warehouse.options());
        boolean rejected = false;
        for (JsonNode load : expected.get("loads")) {
            List<String> files = load.valueStream()
                    .map(file -> file.asText().replace("=", "=" + folder + "/"))
                    .toList();
            Invocation loading = Invocation.of("load", pipeline, files);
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
        assertThat(query("rejects", pipeline)).hasSize(expected.path("rejects").asInt());
        assertThat(rejected).isEqualTo(expected.path("rejects").asInt() > 0);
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
