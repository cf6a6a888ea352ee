package dev.freshet.cli.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.freshet.cli.Invocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModelCommandTest {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String TANDEM = """
            {"stations": [{"name": "filter", "serviceRate": 40, "externalArrivalRate": %d},
                          {"name": "load", "serviceRate": 10, "servers": 2}],
             "routing": [{"from": "filter", "to": "load", "probability": 0.5}]}
            """;

    @TempDir
    private Path folder;

    @Test
    void everyModelOfTheOracleComesOutInItsShapeAndToNineDigits() throws IOException {
        JsonNode oracle =
                JSON.readTree(Path.of(System.getProperty("freshet.root"), "queue-model/src/test/resources/oracle.json")
                        .toFile());
        List<JsonNode> models = Stream.of("networks", "singleStations")
                .flatMap(kind -> oracle.get(kind).valueStream())
                .toList();
        assertThat(models).hasSize(68).allSatisfy(model -> {
            JsonNode printed = JSON.readTree(solve(model.get("input").toString(), "--format", "json")
                    .exitedWith(0)
                    .out());
            assertThat(model.get("expected").equals(ModelCommandTest::compareToNineDigits, printed))
                    .as("%s gave %s", model.get("id"), printed)
                    .isTrue();
        });
    }

    @Test
    void aNetworkIsATableOfStationsAndOneOfTheWhole() throws IOException {
        assertThat(solve(TANDEM.formatted(30)).exitedWith(0).out()).isEqualTo("""
                name    visit ratio  utilisation  mean response time  mean number in system  throughput
                ------  -----------  -----------  ------------------  ---------------------  ----------
                filter          1.0         0.75                 0.1                    3.0        30.0
                load            0.5         0.75            0.228571                3.42857        15.0

                name           throughput  mean number in system  mean response time
                -------------  ----------  ---------------------  ------------------
                whole network        30.0                6.42857            0.214286
                """);
    }

    @Test
    void aStationIsOneRow() throws IOException {
        assertThat(solve("{\"arrivalRate\": 4, \"serviceRate\": 5, \"capacity\": 1}")
                        .exitedWith(0)
                        .out())
                .hasLineCount(3)
                .contains("blocking probability", "0.444444");
    }

    @Test
    void anUnstableModelNamesItsOverloadedStations() throws IOException {
        Invocation run = solve(TANDEM.formatted(50), "--format", "json");
        assertThat(run.failedWith(1)).contains("no steady state", "\"filter\", \"load\"");
        assertThat(JSON.readTree(run.out()).at("/overloaded/1/load").asDouble()).isEqualTo(1.25);
        assertThat(solve("{\"arrivalRate\": 3, \"serviceRate\": 2}")
                        .exitedWith(1)
                        .out())
                .contains("1.5");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                                          | expected a JSON object
            [1]                                                         | expected a JSON object
            {"arrivalRate": 1,                                          | model.json:1:19: not valid JSON
            {"arrivalRate": 1} {}                                       | not valid JSON
            {"arrivalRate": 1}                                          | "serviceRate" is missing
            {"arrivalRate": 1, "servicerate": 2}                        | did you mean "serviceRate"?
            {"arrivalRate": "1", "serviceRate": 2}                      | "arrivalRate" must be a number
            {"arrivalRate": 1e999, "serviceRate": 2}                    | the arrival rate must be
            {"arrivalRate": 1, "serviceRate": 2, "servers": 1.5}        | must be a whole number
            {"stations": [{"name": "a"}]}                               | stations[0]: "serviceRate" is missing
            {"stations": [{"name": "a", "serviceRate": -1}]}            | station "a": the service rate
            {"stations": []}                                            | the number of stations
            """)
    void aWrongFileIsOneLine(String content, String message) throws IOException {
        assertThat(solve(content).failedWith(2)).contains("model.json", message);
    }

    @Test
    void aMissingFileOrSubcommandIsOneLine() {
        assertThat(Invocation.of("model", "solve", folder.resolve("absent")).failedWith(2))
                .contains("no such file");
        assertThat(Invocation.of("model").failedWith(2)).contains("subcommand");
    }

    private Invocation solve(String model, String... options) throws IOException {
        return Invocation.of(
                "model", "solve", Files.writeString(folder.resolve("model.json"), model), List.of(options));
    }

    private static int compareToNineDigits(JsonNode expected, JsonNode actual) {
        boolean same = actual.isNumber()
                ? Math.abs(actual.asDouble() - expected.asDouble()) <= 1e-9 * expected.asDouble()
                : expected.equals(actual);
        return same ? 0 : 1;
    }
}
