package dev.freshet.cli.predict;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.freshet.cli.Invocation;
import dev.freshet.cli.Serving;
import java.io.IOException;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PredictCommandTest {
    @TempDir
    Path folder;

    private Path pipeline;
    private String shops;
    private String sales;

    @BeforeEach
    void writeFiles() throws IOException {
        pipeline = Files.writeString(folder.resolve("till.yaml"), """
                name: till
                sources:
                  shops: {key: [id], columns: {id: int not null, town: text}}
                  sales: {columns: {shop: int, amount: int}}
                steps:
                  placed: {from: sales, lookup: {in: shops, match: {shop: id}, take: [town]}}
                tables: {sale: {from: placed}}
                """);
        shops = "shops=" + Files.writeString(folder.resolve("shops.csv"), "id,town\n1,Ely\n");
        sales = "sales=" + Files.writeString(folder.resolve("sales.csv"), "shop,amount\n1,5\n1,7\n");
    }

    @Test
    void itAnswersFromTheRunningServiceAndThenFromItsSavedFit() throws IOException {
        try (Serving service = new Serving("run", pipeline, "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0")) {
            String route = service.address("status").replaceAll("/$", "") + "/api/forecast";
            HttpClient http = HttpClient.newHttpClient();
            assertThat(Serving.get(http, route)).startsWith("409 too little data");
            assertThat(Serving.get(http, route + "?scale=much")).startsWith("400 write scale as in 2");
            assertThat(Invocation.of("predict", pipeline).failedWith(1)).contains("too little data");

            Invocation.of("send", pipeline, shops, sales).exitedWith(0);
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> Serving.get(http, route).startsWith("200"));
            Invocation live = Invocation.of("predict", pipeline, "--scale", 50, "--target", "1h", "--outage", "90s");
            assertThat(live.exitedWith(0).out())
                    .contains("Jackson", "bottleneck", "an outage of 90 s", "a mean of 60 min");
            assertThat(live.err()).contains("warning: too little data", "warning: extrapolating");
        }

        JsonNode saved = json(Invocation.of("predict", pipeline, "--scale", 2, "--format", "json"));
        assertThat(saved.get("rows_per_second").asDouble())
                .isEqualTo(2 * saved.at("/measured/rows_per_second").asDouble());
        assertThat(saved.get("queues").findValuesAsText("name")).contains("log", "placed", "default");
        assertThat(Invocation.of("predict", pipeline, "--format", "csv")
                        .exitedWith(0)
                        .out())
                .startsWith("kind,name,rows_per_second,")
                .contains("\nstep,placed,");
    }

    @Test
    void samplesAreTriedApartFromTheDataFolderAndTheWarehouse() throws IOException {
        Path warehouse = folder.resolve("real.duckdb");
        Invocation trial = Invocation.of(
                "predict",
                pipeline,
                shops,
                sales,
                "--seconds",
                1,
                "--rate",
                500,
                "--format",
                "json",
                "--warehouse",
                "jdbc:duckdb:" + warehouse);

        assertThat(json(trial).at("/total/measured/seconds").asDouble()).isPositive();
        assertThat(trial.err()).contains("scratch embedded warehouse", "sent more than once");
        assertThat(warehouse).doesNotExist();
        assertThat(folder.resolve(".freshet")).doesNotExist();
    }

    @Test
    void aTrialOfSeveralGroupsGivesEachOnesFreshnessAndSaysWhatItLeftOut() throws IOException {
        Files.writeString(pipeline, """
                name: till
                sources: {sales: {columns: {shop: int, amount: int}}}
                steps: {counted: {from: sales, aggregate: {by: [shop], values: {n: count(*)}}}}
                tables: {sale: {from: sales}, total: {from: counted, group: slow}}
                groups: {slow: {every: 1m}}
                """);
        Files.writeString(folder.resolve("sales.csv"), "shop,amount\n1,5\n1,many\n1,7\n");
        String database = "jdbc:duckdb:" + folder.resolve("trial.duckdb");
        Object[] trial = {
            "predict",
            pipeline,
            sales,
            "--seconds",
            1,
            "--rate",
            500,
            "--target",
            "20s",
            "--format",
            "json",
            "--trial-warehouse",
            database
        };

        JsonNode answer = json(Invocation.of(trial));
        assertThat(answer.get("warnings").findValuesAsText("kind")).contains("unreadable_rows", "other_tuning");
        assertThat(answer.get("groups").findValuesAsText("name")).containsExactlyInAnyOrder("default", "slow");
        assertThat(answer.at("/tuning/met").asBoolean()).isFalse();
        assertThat(answer.at("/tuning/mean_freshness_seconds").asDouble()).isGreaterThan(29);
        assertThat(Invocation.of(trial).err())
                .contains("a new one for each trial")
                .doesNotContain("rebuild");
    }

    @ParameterizedTest
    @CsvSource({
        "--scale, 0",
        "--scale, -1",
        "--scale, NaN",
        "--scale, x",
        "--target, 5",
        "--outage, soon",
        "--rate, 100",
        "--seconds, 5"
    })
    void aWrongQuestionIsWrongUsage(String option, String value) {
        assertThat(Invocation.of("predict", pipeline, option, value).failedWith(2))
                .contains(option.substring(2));
    }

    private static JsonNode json(Invocation predict) throws IOException {
        return new ObjectMapper().readTree(predict.exitedWith(0).out()).get(0);
    }
}
