package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.freshet.records.type.Schema;
import dev.freshet.regulator.FlowRegulator;
import dev.freshet.testing.DatabaseServer;
import dev.freshet.testing.Flavor;
import dev.freshet.testing.ReleasedFixture;
import dev.freshet.testing.ServerProcess;
import dev.freshet.testing.TestDatabase;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Today's code goes on from all that a release has stored. */
class ReleasedFormatsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"stopped", "killed"})
    void aDataFolderGoesOn(String archive) throws IOException {
        requireShopGoesOn(unpack(archive, "shop"));
    }

    @Test
    void aMysqlWarehouseGoesOn() throws IOException {
        List<String> shop = unpack("mysql", "shop");
        try (TestDatabase warehouse = DatabaseServer.shared(Flavor.MYSQL).newDatabase()) {
            warehouse.execute(statements("warehouse.sql"));

            requireShopGoesOn(Invocation.words(shop, "--warehouse", warehouse.url()));
        }
    }

    @Test
    void spoolsCursorsKeysAndAlertsGoOn() throws Exception {
        List<String> senders = unpack("senders", "senders");
        try (WebhookServer webhook = new WebhookServer()) {
            fillIn("${WEBHOOK}", webhook.url());
            try (Serving service = new Serving("run", senders, "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0");
                    Serving agent = new Serving("agent", senders);
                    FlowRegulator till = FlowRegulator.builder("till", folder.resolve("java-spool"))
                            .to(service.address("senders"))
                            .open()) {
                assertThat(till.cursor()).contains("4");
                till.source("from_java", Schema.parse("n: int")).insert(5);
                till.awaitLoaded();
                assertThat(post(service, "first", "n\n1\n2\n")).contains("\"duplicate\":true");
                assertThat(post(service, "second", "n\n3\n")).contains("\"duplicate\":false");

                awaitRows(senders, "select n from from_java", "1", "2", "3", "4", "5");
                awaitRows(senders, "select n from from_c", "1", "2", "3", "4");
                awaitRows(senders, "select n from from_tail", "1", "2", "3", "4");
                awaitRows(senders, "select n from from_post", "1", "2", "3");
            }
            assertThat(webhook.taken("/row/n")).containsExactly("1", "2", "3");
        }
    }

    @Test
    void aBinlogCursorGoesOn() throws IOException {
        assumeTrue(ServerProcess.isInstalled(Flavor.MYSQL), "this test gives a binlog to a MySQL from the PATH");
        List<String> binlog = unpack("binlog", "binlog");
        Files.writeString(folder.resolve("binlog.index"), folder.resolve("binlog.000001") + "\n");
        try (ServerProcess source = ServerProcess.start(
                Flavor.MYSQL, "--log-bin=" + folder.resolve("binlog"), "--binlog-expire-logs-seconds=0")) {
            restoreUnlogged(source.server());
            TestDatabase app = new TestDatabase(source.server(), "app");
            fillIn("${SOURCE_URL}", app.url());

            try (Serving service = new Serving("run", binlog, "--listen", "127.0.0.1:0");
                    Serving agent = new Serving("agent", binlog)) {
                app.execute("insert into items values (4, 'd', 40, 'screw')", "insert into visits values ('exit')");

                awaitRows(binlog, "select * from visits", "home", "home", "cart", "home", "exit");
                awaitRows(binlog, "select * from items", "1,11,bolt", "3,30,washer", "4,40,screw");
                awaitRows(binlog, "select * from stock", "81");
            }
        }
    }

    private static void requireShopGoesOn(List<String> shop) throws IOException {
        List<String> lastRound = Stream.of("customers", "orders", "quotes")
                .map(source -> source + "=" + ReleasedFixture.file("shop/3-" + source + ".csv"))
                .toList();

        Invocation.of("load", shop, lastRound).exitedWith(3);

        ReleasedFixture.expectedTables("shop")
                .forEach((table, rows) -> assertThat(Invocation.rows(shop, "select * from " + table))
                        .as(table)
                        .containsExactlyInAnyOrderElementsOf(rows));
        // The release rejected this order for want of a customer, who has come in the last round.
        Invocation.of("replay", shop, "--step", "known").exitedWith(0);
        assertThat(Invocation.rows(shop, "select id from known_order where customer_id = 9"))
                .containsExactlyInAnyOrder("13", "17");
        assertThat(Invocation.rows(shop, "select step, status from freshet_rejects"))
                .containsExactlyInAnyOrder("checked,open", "known,replayed", "one_email,open", "hourly,final");
    }

    private List<String> unpack(String archive, String pipeline) throws IOException {
        return Invocation.words(
                ReleasedFixture.unpack(archive, pipeline, folder), "--data-dir", folder.resolve("data"));
    }

    private void fillIn(String variable, String value) throws IOException {
        Path pipeline = folder.resolve("pipeline.yaml");
        Files.writeString(pipeline, Files.readString(pipeline).replace(variable, value));
    }

    private String[] statements(String dump) throws IOException {
        return Files.readString(folder.resolve(dump)).split(";\n", 0);
    }

    /** The old binlog already tells how the tables came to be, so the new one must not tell it again. */
    private void restoreUnlogged(DatabaseServer source) throws IOException {
        Stream<String> unlogged = Stream.of("set sql_log_bin = 0", "create database app", "use app");
        new TestDatabase(source, "")
                .execute(Stream.concat(unlogged, Stream.of(statements("source.sql")))
                        .toArray(String[]::new));
    }

    private static String post(Serving service, String key, String body) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(URI.create(service.address("status") + "/sources/from_post"))
                .header("Idempotency-Key", key)
                .POST(HttpRequest.BodyPublishers.ofString(body))
                .build();
        return HttpClient.newHttpClient()
                .send(request, HttpResponse.BodyHandlers.ofString())
                .body();
    }

    private static void awaitRows(List<String> pipeline, String query, String... rows) {
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(
                        () -> assertThat(Invocation.rows(pipeline, query)).containsExactlyInAnyOrder(rows));
    }
}
