package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.testing.DatabaseServer;
import dev.freshet.testing.Flavor;
import dev.freshet.testing.KafkaBroker;
import dev.freshet.testing.TcpProxy;
import dev.freshet.testing.TestDatabase;
import java.io.IOException;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code run} on a MySQL that it reaches through a proxy, which hangs up on everybody while the warehouse is to be down. */
class WarehouseDownTest {
    private static final String SALES = """
        sources:
          sales: {columns: {id: int}}
        tables:
          sales: {from: sales}
        """;

    private final HttpClient http = HttpClient.newHttpClient();
    private volatile boolean up;
    private TestDatabase warehouse;
    private TcpProxy proxy;
    private Site site;

    @TempDir
    Path folder;

    @BeforeEach
    void hideTheWarehouse() throws IOException {
        DatabaseServer server = DatabaseServer.shared(Flavor.MYSQL);
        warehouse = server.newDatabase();
        TcpProxy.Relay whileUp = (from, to) -> {
            if (up) {
                TcpProxy.Relay.VERBATIM.carry(from, to);
            }
        };
        proxy = new TcpProxy(server.host(), server.port(), whileUp, whileUp);
        site = new Site(folder, warehouse.url().replace(":" + server.port() + "/", ":" + proxy.port() + "/"))
                .pipeline(SALES);
    }

    @AfterEach
    void dropIt() throws IOException {
        proxy.close();
        warehouse.close();
    }

    @Test
    void rowsAreTakenOverARestartAndLoadedWhenItIsBack() throws IOException {
        try (Serving service = run()) {
            assertThat(post(service, 1)).startsWith("202");
            assertThat(get(service, "/health"))
                    .startsWith("503")
                    .contains("outage", "cannot connect to the warehouse at 127.0.0.1:" + proxy.port());
            assertThat(get(service, "/metrics")).startsWith("200");
            assertThat(site.status().out()).contains("cannot connect to the warehouse");
            assertThat(site.run("apply").failedWith(1)).contains("waits for its warehouse");
        }
        try (Serving service = run()) {
            assertThat(post(service, 2)).startsWith("202");

            up = true;

            await().atMost(Duration.ofMinutes(1))
                    .until(() -> get(service, "/health").startsWith("200"));
            site.awaitRows("select id from sales order by id", "1", "2");
            assertThat(site.status().exitedWith(0).out()).doesNotContain("outage");
        }
    }

    @Test
    void aWrongPasswordEndsItAndTheRightOneLoadsWhatWasTaken() throws IOException {
        Site denied = new Site(folder, site.url + "&password=hunter2");
        Serving service = new Serving("run", denied.options(), "--listen", "0", "--http", "0");
        assertThat(post(service, 1)).startsWith("202");
        assertThat(get(service, "/health")).startsWith("503").doesNotContain("hunter2");

        up = true;

        assertThat(service.exitCode()).isEqualTo(1);
        assertThat(service.output())
                .contains("check the URL, the user and the password")
                .doesNotContain("hunter2");
        assertThat(denied.run("run", "--listen", "0").failedWith(1))
                .contains("check the URL, the user and the password");
        site.run("load", site.csv("sales", "id", "2")).exitedWith(0);
        assertThat(site.rows("select id from sales order by id")).containsExactly("1", "2");
    }

    @Test
    void rowsThatAnOlderCopyOfTheFolderHasTakenAreSetAsideForTheCurrentOne() throws IOException {
        Path older = folder.resolve("older");
        up = true;
        site.run("load", site.csv("sales", "id", "1")).exitedWith(0);
        copy(folder.resolve(".freshet/shop"), older);
        site.run("load", site.csv("sales", "id", "2")).exitedWith(0);
        List<String> fences = warehouse.rows("select fence from freshet_positions");
        up = false;
        Serving service = run("--data-dir", older);
        // These take its log past the warehouse's position.
        for (int id = 3; id <= 6; id++) {
            assertThat(post(service, id)).startsWith("202");
        }

        up = true;

        assertThat(service.exitCode()).isEqualTo(1);
        assertThat(service.output())
                .contains("is an older copy", older.resolve("unloaded").toString());
        assertThat(site.run("run", "--listen", "0", "--data-dir", older).failedWith(1))
                .contains("is an older copy");
        assertThat(warehouse.rows("select fence from freshet_positions")).isEqualTo(fences);
        site.run("load", older.resolve("unloaded/sales-000001.csv")).exitedWith(0);
        assertThat(site.rows("select id from sales order by id")).containsExactly("1", "2", "3", "4", "5", "6");
    }

    @Test
    void aFirstStartThatAdoptsRowsHoldsSendersBack() throws IOException {
        warehouse.execute("CREATE TABLE sales (id INT PRIMARY KEY)", "INSERT INTO sales VALUES (1)");
        site.pipeline(SALES.replace("{columns", "{key: [id], columns")
                .replace("from: sales", "from: sales, existing: adopt"));
        try (Serving service = run()) {
            assertThat(post(service, 2)).startsWith("503").contains("waits for its warehouse");

            up = true;

            await().atMost(Duration.ofMinutes(1)).until(() -> post(service, 2).startsWith("20"));
            site.awaitRows("select id from sales order by id", "1", "2");
        }
    }

    @Test
    void aPostToASourceWithMaxRejectsIsTurnedAwayAndOthersAreTaken() throws IOException {
        site.pipeline(SALES.replace("sources:\n", "sources:\n  notes: {columns: {id: int}, max_rejects: 9}\n")
                .replace("tables:\n", "tables:\n  notes: {from: notes}\n"));
        try (Serving service = run()) {
            String notes = service.address("status") + "/sources/notes?wait=staged";
            assertThat(CompletableFuture.supplyAsync(() -> Serving.post(notes, "id\n1\n"))
                            .orTimeout(1, TimeUnit.MINUTES)
                            .join())
                    .startsWith("503")
                    .contains("waits for its warehouse");
            assertThat(post(service, 1)).startsWith("202");

            up = true;

            await().atMost(Duration.ofMinutes(1))
                    .until(() -> Serving.post(notes, "id\n2\n").startsWith("20"));
            site.awaitRows("select id from notes", "2");
        }
    }

    @Test
    void aWrongPasswordEndsAStartWhoseConnectorWaitsForTheLog() throws Exception {
        String brokers = KafkaBroker.shared().address();
        String topic = UUID.randomUUID().toString();
        try (Admin admin = Admin.create(Map.<String, Object>of("bootstrap.servers", brokers))) {
            admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1))).all().get();
        }
        Site denied = new Site(folder, site.url + "&password=hunter2").pipeline("""
                sources:
                  sales: {key: [id], columns: {id: int}, kafka: {brokers: "%s", topic: %s}}
                tables:
                  sales: {from: sales, existing: adopt}
                """.formatted(brokers, topic));
        CompletableFuture<Invocation> service = CompletableFuture.supplyAsync(
                () -> denied.run("run", "--listen", "0", "--follow"), command -> new Thread(command).start());
        await().atMost(Duration.ofMinutes(1))
                .until(() -> denied.status().out().contains("cannot connect to the warehouse"));

        up = true;

        assertThat(service.get(1, TimeUnit.MINUTES).exitedWith(1).err())
                .contains("check the URL, the user and the password");
    }

    private Serving run(Object... options) {
        return new Serving("run", site.options(), "--listen", "0", "--http", "0", List.of(options));
    }

    private String get(Serving service, String path) {
        return Serving.get(http, service.address("status") + path);
    }

    private static String post(Serving service, int id) {
        return Serving.post(service.address("status") + "/sources/sales?wait=staged", "id\n" + id + "\n");
    }

    private static void copy(Path from, Path to) throws IOException {
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.toList()) {
                Files.copy(file, to.resolve(from.relativize(file)));
            }
        }
    }
}
