package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.freshet.testing.DatabaseServer;
import dev.freshet.testing.Flavor;
import java.io.IOException;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the commands of docker/compose.yaml as plain processes, each with only its own variables. Containers' addresses
 * become ports of loopback, and one MySQL holds both databases.
 */
class ComposeTopologyTest {
    private static final Path DOCKER = Path.of(System.getProperty("freshet.root"), "docker");
    private static final String PASSWORD = "compose-password";

    private final Map<String, String> onThisMachine = new HashMap<>();
    private JsonNode containers;

    @TempDir
    Path folder;

    @Test
    void aChangeInTheSourceReachesTheWarehouse() throws Exception {
        containers = new YAMLMapper()
                .readTree(DOCKER.resolve("compose.yaml").toFile())
                .get("services");
        DatabaseServer server = DatabaseServer.sharedWithBinlog(Flavor.MYSQL);
        initialiseAsTheImageDoes(server);
        String http = mapAddresses(server);
        try (FreshetProcess services = start("services");
                FreshetProcess staging = start("staging");
                FreshetProcess agent = start("agent")) {
            awaitRevenue(server, "north 68.40 2,south 49.00 1");
            server.execute("UPDATE shop.orders SET region = 'west', amount = 10 WHERE id = 1");
            server.execute("DELETE FROM shop.orders WHERE id = 2");
            server.execute("INSERT INTO shop.orders (region, amount) VALUES ('west', 19.00)");
            awaitRevenue(server, "north 28.50 1,west 29.00 2");

            await().atMost(Duration.ofMinutes(1))
                    .untilAsserted(
                            () -> assertThat(Serving.get(HttpClient.newHttpClient(), "http://" + http + "/health"))
                                    .startsWith("200 ")
                                    .contains("{\"name\":\"orders\",\"state\":\"running\""));
            for (FreshetProcess container : List.of(agent, staging, services)) {
                assertThat(container.terminate()).as(container.output()).isZero();
            }
        }
    }

    private void initialiseAsTheImageDoes(DatabaseServer server) throws IOException, SQLException {
        for (String container : List.of("source", "warehouse")) {
            JsonNode variables = containers.get(container).get("environment");
            String database = variables.get("MYSQL_DATABASE").asText();
            String user = variables.get("MYSQL_USER").asText();
            server.execute("CREATE DATABASE " + database);
            server.execute("CREATE USER IF NOT EXISTS " + user + " IDENTIFIED BY '" + PASSWORD + "'");
            server.execute("GRANT ALL ON " + database + ".* TO " + user);
        }
        try (Connection source = DriverManager.getConnection(server.url("shop") + "&allowMultiQueries=true");
                Statement script = source.createStatement()) {
            script.execute(Files.readString(DOCKER.resolve("source.sql")));
        }
    }

    /** Returns the dashboard's. */
    private String mapAddresses(DatabaseServer server) throws IOException {
        String senders = FreshetProcess.freeAddress();
        String services = FreshetProcess.freeAddress();
        String http = FreshetProcess.freeAddress();
        String mysql = server.host() + ":" + server.port();
        onThisMachine.putAll(Map.of(
                "source:3306", mysql,
                "warehouse:3306", mysql,
                "0.0.0.0:7420", senders,
                "staging:7420", senders,
                "0.0.0.0:7421", services,
                "services:7421", services,
                "0.0.0.0:7422", http,
                "/etc/freshet", DOCKER.toString()));
        return http;
    }

    private FreshetProcess start(String name) throws IOException {
        JsonNode container = containers.get(name);
        Map<String, String> variables = new HashMap<>();
        container.get("environment").forEachEntry((variable, value) -> variables.put(variable, local(value)));
        List<String> command = container
                .get("command")
                .valueStream()
                .map(word ->
                        word.asText().equals("/data") ? folder.resolve(name).toString() : local(word))
                .toList();
        return FreshetProcess.servingIn(variables, folder, command);
    }

    private String local(JsonNode setting) {
        String text = setting.asText().replaceAll("\\$\\{\\w+_PASSWORD:.*}", PASSWORD);
        for (Map.Entry<String, String> replacement : onThisMachine.entrySet()) {
            text = text.replace(replacement.getKey(), replacement.getValue());
        }
        return text;
    }

    private static void awaitRevenue(DatabaseServer server, String expected) {
        await().atMost(Duration.ofMinutes(1)).untilAsserted(() -> {
            try (Connection warehouse = server.connect();
                    Statement query = warehouse.createStatement();
                    ResultSet rows = query.executeQuery("SELECT group_concat(concat_ws(' ', region, revenue, orders)"
                            + " ORDER BY region) FROM dw.revenue_by_region")) {
                rows.next();
                assertThat(rows.getString(1)).isEqualTo(expected);
            }
        });
    }
}
