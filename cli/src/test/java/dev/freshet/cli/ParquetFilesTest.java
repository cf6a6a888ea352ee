package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.cli.console.StopSignal;
import dev.freshet.cli.console.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParquetFilesTest {
    private static final String PIPELINE = """
            name: shop
            sources:
              sales: {columns: {id: int, amount: "decimal(5,2)"}}
              items: {key: [id], columns: {id: int, name: text, price: int}}
            tables:
              sales: {from: sales}
              items: {from: items}
            """;

    @TempDir
    Path folder;

    private Path pipeline;

    @BeforeEach
    void writePipeline() throws IOException {
        pipeline = Files.writeString(folder.resolve("shop.yaml"), PIPELINE);
    }

    @Test
    void eachRowLoadsOnceHoweverOftenTheFileIsWrittenAgain() throws SQLException {
        String sales = "SELECT range id, if(id = 1, 1234, 1.5)::DOUBLE amount FROM range(%d)";
        String argument = "sales=" + export(sales.formatted(3), "sales.parquet");
        Invocation.of("load", pipeline, argument).exitedWith(3);
        assertThat(Invocation.of("rejects", pipeline).out()).contains("sales.parquet:2", "amount");

        export(sales.formatted(4), "sales.parquet");
        assertThat(Invocation.of("load", pipeline, argument).exitedWith(0).out())
                .contains("grown");
        export(sales.replace("1234", "12.34").formatted(4), "sales.parquet");
        Invocation.of("load", pipeline, argument).exitedWith(0);
        assertThat(Invocation.of("load", pipeline, argument).exitedWith(0).out())
                .contains("already loaded");

        assertThat(Invocation.rows(pipeline, "from sales order by id"))
                .containsExactly("0,1.50", "1,12.34", "2,1.50", "3,1.50");
    }

    @Test
    void aSnapshotDeletesWhatItLacksAndKeepsTheColumnsThatItLacks() throws SQLException {
        String whole = "items=" + export("SELECT range id, 'n' || id AS name, 5 price FROM range(3)", "whole");
        String prices = "items=" + export("SELECT range ID, 7 Price FROM range(2)", "prices.parquet");
        Invocation.of("load", pipeline, whole).exitedWith(0);
        Invocation.of("reconcile", pipeline, whole, "--except", "sales").exitedWith(0);

        Invocation.of("load", pipeline, prices, "--snapshot").exitedWith(0);

        assertThat(Invocation.rows(pipeline, "from items order by id")).containsExactly("0,n0,7", "1,n1,7");
        Invocation.of("reconcile", pipeline, whole, "--except", "sales").exitedWith(1);
    }

    @Test
    void aBodyIsKnownByItsContent() throws Exception {
        byte[] body = Files.readAllBytes(export("SELECT range id FROM range(3)", "body"));
        try (Serving service = new Serving("run", pipeline, "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0")) {
            assertThat(post(service, Arrays.copyOf(body, body.length - 1)))
                    .startsWith("400")
                    .contains("cut short");
            assertThat(post(service, body)).startsWith("200");
        }
        assertThat(Invocation.rows(pipeline, "select count(*) from sales")).containsExactly("3");
    }

    @Test
    void initTakesTheTypesOfTheFiles() throws SQLException {
        Path first = export("""
                SELECT 1 "Order ID", '007' code, '12' digits, 'NaN'::DOUBLE ratio, 1.5::DECIMAL(9,2) total, now() seen,
                  {'name': 'a', 'tags': ['x']} customer, 'update' _op""", "orders-1.parquet");
        Path second = export(
                "FROM '" + first + "' SELECT * REPLACE (2::BIGINT AS \"Order ID\", 1::DOUBLE AS ratio)",
                "orders-2.parquet");

        Invocation init = Invocation.of("init", first, second).exitedWith(0);

        assertThat(init.out())
                .contains(
                        "order_id: bigint",
                        "code: text",
                        "digits: text",
                        "ratio: double",
                        "total: decimal(9,2)",
                        "seen: instant",
                        "customer_name: text",
                        "customer_tags: json",
                        "key: [order_id]")
                .doesNotContain("format:");
        assertThat(init.err()).contains("1 row will be rejected");
    }

    @Test
    void resultsAndTablesAreWrittenAsParquet() throws IOException {
        Path csv = Files.writeString(folder.resolve("sales.csv"), "id,amount\n1,2.50\nx,1\n");
        Path out = folder.resolve("out");
        Invocation.of("batch", pipeline, "sales=" + csv, "--out", out, "--format", "parquet")
                .exitedWith(3);
        assertThat(out.toFile().list())
                .containsExactlyInAnyOrder("sales.parquet", "items.parquet", "freshet_rejects.parquet");

        Invocation.of(
                        "load",
                        pipeline,
                        "sales=" + out.resolve("sales.parquet"),
                        "items=" + out.resolve("items.parquet"))
                .exitedWith(0);
        Path result = folder.resolve("result");
        try (OutputStream printed = Files.newOutputStream(result)) {
            Terminal terminal = new Terminal(printed, new ByteArrayOutputStream(), Map.of(), false);
            assertThat(Freshet.run(
                            terminal,
                            new StopSignal(),
                            "sql",
                            pipeline.toString(),
                            "from sales",
                            "--format",
                            "parquet"))
                    .isZero();
        }

        Invocation.of("batch", pipeline, "sales=" + result, "--out", out).exitedWith(0);
        assertThat(out.resolve("sales.csv")).hasContent("id,amount\n1,2.50\n");
    }

    /** A Flink job's jar has no DuckDB. */
    @Test
    void withoutDuckDbTextIsReadAndParquetIsRefused() throws Exception {
        Path csv = Files.writeString(folder.resolve("sales.csv"), "id,amount\n1,2\n");
        Path parquet = export("SELECT 1 id", "sales.parquet");
        String classPath = Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(entry -> !entry.contains("duckdb_jdbc"))
                .collect(Collectors.joining(File.pathSeparator));

        Process batch = new ProcessBuilder(Invocation.words(
                        Path.of(System.getProperty("java.home"), "bin", "java"),
                        "-cp",
                        classPath,
                        Freshet.class.getName(),
                        "batch",
                        pipeline,
                        "sales=" + csv,
                        parquet,
                        "--out",
                        folder.resolve("out")))
                .redirectErrorStream(true)
                .start();

        assertThat(batch.inputReader().lines())
                .singleElement()
                .asString()
                .contains("sales.parquet: it is Parquet, which is read with DuckDB");
        assertThat(batch.waitFor()).isEqualTo(1);
    }

    private Path export(String query, String name) throws SQLException {
        Path file = folder.resolve(name);
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duck.createStatement()) {
            statement.execute("COPY (" + query + ") TO '" + file + "' (FORMAT parquet)");
        }
        return file;
    }

    private static String post(Serving service, byte[] body) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(
                        URI.create(service.address("status")).resolve("/sources/sales"))
                .POST(HttpRequest.BodyPublishers.ofByteArray(body))
                .build();
        HttpResponse<String> reply = HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());
        return reply.statusCode() + " " + reply.body();
    }
}
