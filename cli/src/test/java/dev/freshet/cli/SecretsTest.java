package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.read.ListAppender;
import dev.freshet.testing.DatabaseServer;
import dev.freshet.testing.TestDatabase;
import java.io.IOException;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

/** One marker stands for every password and token, and must show nowhere. */
class SecretsTest {
    private static final String MARKER = "MARKERMARKERMARKER";
    private static final String SHOP = """
            name: shop
            sources: {sales: {columns: {id: int}}}
            tables: {sales: {from: sales}}
            """;

    @TempDir
    Path folder;

    private final Logger freshetLog = (Logger) LoggerFactory.getLogger("dev.freshet");
    private final Level usualLevel = freshetLog.getLevel();
    private final ListAppender<ILoggingEvent> log = new ListAppender<>();

    @BeforeEach
    void logEverything() {
        log.start();
        freshetLog.addAppender(log);
        freshetLog.setAdditive(false);
        freshetLog.setLevel(Level.DEBUG);
    }

    @AfterEach
    void checkTheLog() {
        freshetLog.setLevel(usualLevel);
        freshetLog.setAdditive(true);
        freshetLog.detachAppender(log);
        for (ILoggingEvent entry : log.list) {
            assertHidden(entry.getFormattedMessage() + ThrowableProxyUtil.asString(entry.getThrowableProxy()));
        }
    }

    @Test
    void aMistypedCommandLineShowsNoValue() throws IOException {
        Path pipeline = pipeline("");
        String url = "jdbc:mysql://127.0.0.1/dw?password=" + MARKER;
        for (List<?> arguments : List.of(
                List.of("--warehose", url),
                List.of("--warehose=" + url),
                List.of("-warehouse", url),
                List.of("warehouse=" + url),
                List.of(url),
                List.of("--warehouse=", url),
                List.of("--data-dir", "--warehouse=" + url),
                List.of("--warehouse", url, "--warehouse", url),
                List.of("--token", MARKER),
                List.of("--password=" + MARKER),
                List.of("-p" + MARKER))) {
            for (String command : List.of("validate", "send", "sql", "run")) {
                assertHidden(Invocation.of(command, pipeline, arguments).failedWith(2));
            }
        }
        assertThat(Invocation.of("run", pipeline, "--htp", "0").failedWith(2)).contains("did you mean \"--http\"?");
    }

    @Test
    void aMistakeOnASecretsLineShowsItsPlaceAlone() throws IOException {
        for (String line : List.of(
                "warehouse: {password: *#}",
                "warehouse: {password: !#!x y}",
                "warehouse: {password: \"\\U#\"}",
                "warehouse: {password: (#,x}",
                "warehouse: {password: x,#}",
                "warehouse: {password:#}",
                "warehouse: {password: [#]}",
                "warehouse: {url: jdbc:mysql://(host=127.0.0.1,password=#)/dw}",
                "warehouse: {services: 'https://etl:#@127.0.0.1:1'}",
                "security: {token: # #}",
                "security: {token: x,#}",
                "security: {token: '#}",
                "security: {senders: {till: {sources: sales, token:#}}}")) {
            Path pipeline = pipeline(line.replace("#", MARKER));
            Invocation result = Invocation.of("sql", pipeline, "select 1");
            result = result.exitCode() == 0 ? Invocation.of("validate", pipeline, "--connect") : result;
            assertHidden(result.failedWith(2));
            assertThat(result.err()).contains("shop.yaml:4:");
        }
    }

    @Test
    void aUrlThatFailsShowsNoPasswordInAnySpelling() throws IOException {
        Path pipeline = pipeline("");
        DatabaseServer server = DatabaseServer.shared();
        for (String spelling : List.of(
                "jdbc:mysql://HOST:PORT/dw?user=etl&password=#",
                "jdbc:mariadb://HOST:PORT/dw?user=etl&PASSWORD=#&password1=#",
                "jdbc:mysql://etl:#@HOST:PORT/dw",
                "jdbc:mysql://etl:#/#@HOST:PORT/dw",
                "jdbc:mysql://etl:%#@HOST:PORT/dw",
                "jdbc:mysql://(host=HOST,port=PORT,user=etl,password=#)/dw",
                "jdbc:mysql://address=(host=HOST)(port=PORT)(user=etl)(password=#)/dw",
                "jdbc:mysql://HOST:PORT/dw;user=etl;password=#",
                "jdbc:mysql://HOST:PORT/dw?user=etl;password=#",
                "jdbc:mysql://HOST:PORT/dw?sslMode=DISABLED?password=#",
                "jdbc:mysql://root@HOST:PORT/dw;password=#",
                "jdbc:postgresql://HOST:PORT/dw?password=#",
                "jdbc:duckdb:dw?token=#")) {
            String url = spelling.replace("HOST", server.host())
                    .replace("PORT", "" + server.port())
                    .replace("#", MARKER);
            Invocation result = Invocation.of("validate", pipeline, "--connect", "--warehouse", url);
            assertThat(result.exitCode()).as(spelling).isNotZero();
            assertHidden(result.failedWith(result.exitCode()));
            assertAgentFailsDiscreetly("mysql: {url: '" + url + "'}");
        }
    }

    @Test
    void aMistakeInAnAlertOrALiveSourceShowsNoSecret() throws IOException {
        String alert = "alerts: {big: {from: sales, %s}}";
        for (String keys : List.of(
                "webhook: *#",
                "webhook: !#!x y",
                "webhook: 'http://127.0.0.1/# #'",
                "webhook: http://127.0.0.1/a,#",
                "webhook: 'http://127.0.0.1', headers: {Authorization: *#}",
                "webhook: 'http://127.0.0.1', headers: {Authorization:#}",
                "webhook: 'http://127.0.0.1', headers:\n {X-Key: !#!x y}",
                "webhook: 'http://127.0.0.1', headers: Bearer #")) {
            Path pipeline = pipeline(alert.formatted(keys).replace("#", MARKER));
            assertHidden(Invocation.of("validate", pipeline, "--connect").failedWith(2));
        }
        String kafka = "kafka: {brokers: '" + FreshetProcess.freeAddress() + "', topic: t, properties: {%s}}";
        String sasl = "security.protocol: SASL_PLAINTEXT, sasl.mechanism: PLAIN, sasl.jaas.config: ";
        for (String properties : List.of(
                "ssl.key.password:#",
                sasl + "*#",
                sasl + "'org.apache.kafka.common.security.plain.PlainLoginModule required password=a #;'")) {
            assertAgentFailsDiscreetly(kafka.formatted(properties));
        }
    }

    @Test
    void aServiceShowsNoneWhileItRunsOrHalts() throws Exception {
        TestDatabase database = DatabaseServer.shared().newDatabase();
        String user = database.name();
        database.execute(
                "CREATE USER " + user + " IDENTIFIED BY '" + MARKER + "'",
                "GRANT ALL ON " + database.name() + ".* TO " + user);
        Path pipeline = pipeline(
                """
                warehouse: {url: '%s', password: %2$s}
                security: {token: %2$s, senders: {till: {token: %2$s2, sources: sales}}}
                """.formatted(database.url().replace("user=root", "user=" + user + "&password=" + MARKER), MARKER));
        assertHidden(Invocation.of("explain", pipeline).exitedWith(0).toString());
        assertHidden(
                Invocation.of("validate", pipeline, "--connect").exitedWith(0).toString());

        try (FreshetProcess run = FreshetProcess.servingIn(
                Map.of("FRESHET_LOG", "debug"), folder, "run", pipeline, "--listen", "0", "--http", "0")) {
            HttpClient client = HttpClient.newHttpClient();
            Function<String, String> get = path -> Serving.get(
                    client, Serving.address(run.output(), "status") + path, "Authorization", "Bearer " + MARKER);
            String sales = "sales=" + Files.writeString(folder.resolve("sales.csv"), "id\n1\n");
            assertHidden(Invocation.in(Map.of("FRESHET_TOKEN", MARKER + "3"), "send", pipeline, sales)
                    .failedWith(2));

            database.execute("ALTER TABLE sales RENAME COLUMN id TO moved");
            var sending = CompletableFuture.supplyAsync(() -> Invocation.of("send", pipeline, sales));
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> get.apply("/health").startsWith("503 {\"state\":\"halted\""));
            Stream.of("/api/status", "/health", "/metrics").map(get).forEach(SecretsTest::assertHidden);
            database.execute("ALTER TABLE sales RENAME COLUMN moved TO id");

            assertHidden(sending.join().exitedWith(0).toString());
            assertThat(run.terminate()).isZero();
            assertThat(run.output()).contains("debug: ");
            assertHidden(run.output());
        }
    }

    private void assertAgentFailsDiscreetly(String liveSource) throws IOException {
        Path pipeline = Files.writeString(
                folder.resolve("live.yaml"),
                SHOP.replace("{columns:", "{" + liveSource.replace("#", MARKER) + ", key: [id], columns:"));
        Invocation result = Invocation.of("agent", pipeline, "--to", FreshetProcess.freeAddress());
        assertThat(result.exitCode()).as(liveSource).isNotZero();
        assertHidden(result.failedWith(result.exitCode()));
    }

    private Path pipeline(String more) throws IOException {
        return Files.writeString(folder.resolve("shop.yaml"), SHOP + more);
    }

    private static void assertHidden(String output) {
        assertThat(output).doesNotContainIgnoringCase("MARKER");
    }
}
