package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.adsa.node.ChangeRoute;
import dev.freshet.records.net.Tls;
import dev.freshet.records.type.Schema;
import dev.freshet.regulator.FlowRegulator;
import dev.freshet.testing.TestCertificates;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** TLS and tokens through every command, and what is closed even without them. */
class SecurityTest {
    private static final String OWNER = "owner-0123456789abcdef";
    private static final String TILL = "till-0123456789abcdef";
    private static final String SHOP = """
            name: shop
            sources:
              sales: {columns: {id: int}}
              prices: {columns: {id: int}}
            tables: {sales: {from: sales}, prices: {from: prices}}
            """;

    private static TestCertificates forLoopback;
    private static TestCertificates forTheMachine;

    @TempDir
    Path folder;

    private Path rows;

    @BeforeAll
    static void makeCertificates(@TempDir Path directory) {
        forLoopback = TestCertificates.create(directory);
        forTheMachine = TestCertificates.create(directory, "dns:staging.invalid");
    }

    @BeforeEach
    void writeRows() throws IOException {
        rows = Files.writeString(folder.resolve("rows.csv"), "id\n1\n2\n");
    }

    @Test
    void aSendersTokenWritesOnlyItsSourcesAndUnderItsNames() throws Exception {
        Path pipeline = pipeline("shop", security(forLoopback, OWNER));
        try (Serving run = new Serving("run", pipeline, "--listen", "0")) {
            String to = run.address("senders");
            send(TILL, pipeline, "sales", to).exitedWith(0);
            assertThat(send(TILL, pipeline, "prices", to).failedWith(2)).contains("its token is for other senders");
            assertThat(send("guess", pipeline, "sales", to).failedWith(2)).contains("its token is not known");
            assertThat(send("", pipeline, "sales", to).failedWith(2)).contains("it gave no token");
            assertThat(send(TILL, pipeline("other", security(forTheMachine, OWNER)), "sales", to)
                            .failedWith(1))
                    .contains("is not trusted");

            insert(to, "till/4", "sales");
            assertThatThrownBy(() -> insert(to, "till", "prices")).hasMessageContaining("may not write \"prices\"");
            assertThatThrownBy(() -> insert(to, "tiller", "sales")).hasMessageContaining("is for other senders");

            assertThat(Invocation.rows(pipeline, "select id from sales union all select id from prices order by 1"))
                    .containsExactly("1", "2", "3");
        }
    }

    @Test
    void httpNeedsTlsAndThePipelinesOwnToken() throws IOException {
        Path pipeline = pipeline("shop", security(forLoopback, OWNER));
        HttpClient client = HttpClient.newBuilder()
                .sslContext(Tls.client(forLoopback.certificate()))
                .build();
        try (Serving run = new Serving("run", pipeline, "--listen", "0", "--http", "0")) {
            Invocation.of("send", pipeline, "sales=" + rows).exitedWith(0);
            String status = run.address("status");

            assertThat(status).startsWith("https://127.0.0.1:");
            for (String url : List.of(
                    status + "/api/status", status + "/health", status + "/metrics", run.address("table services"))) {
                assertThat(Serving.get(client, url)).startsWith("401 ");
                assertThat(Serving.get(client, url, "Authorization", "Bearer " + TILL))
                        .startsWith("401 ");
                assertThat(Serving.get(client, url, "Authorization", "Bearer " + OWNER))
                        .startsWith("200 ");
            }
            assertThat(Serving.get(client, status + "/metrics", "Authorization", "Bearer " + OWNER))
                    .contains("freshet_step_output_rows_total{step=\"sales\"} 2.0");

            assertThat(post(client, status + "/sources/sales", "guess")).isEqualTo(401);
            assertThat(post(client, status + "/sources/prices", TILL)).isEqualTo(403);
            assertThat(post(client, status + "/sources/sales", TILL)).isIn(200, 202);
            assertThat(post(client, status + "/replay", TILL)).isEqualTo(401);
            // It names files of the service's machine, so only the data folder's owner may ask for it.
            assertThat(post(client, status + ChangeRoute.PATH, OWNER)).isEqualTo(404);
        }
    }

    @Test
    void commandsOnTheMachineNeedNoCertificateForLoopback() throws IOException {
        Path pipeline = pipeline("shop", security(forTheMachine, OWNER));
        Invocation.of("load", pipeline, "prices=" + rows).exitedWith(0);
        try (Serving run = new Serving("run", pipeline, "--listen", "0")) {
            Invocation.of("send", pipeline, "sales=" + rows).exitedWith(0);
            assertThat(Invocation.rows(pipeline, "select count(*) from sales, prices"))
                    .containsExactly("4");

            assertThat(send(OWNER, pipeline, "sales", run.address("senders")).failedWith(1))
                    .contains("is not trusted", "127.0.0.1");
            Path other = pipeline("other", security(forLoopback, OWNER));
            assertThat(Invocation.of("sql", other, "select 1").failedWith(1)).contains("it is not the one in");
        }
    }

    @Test
    void tableServicesThatRunApartCheckTokenAndCertificate() throws IOException {
        Path beside = pipeline("beside", security(forLoopback, OWNER));
        try (Serving warehouse =
                new Serving("warehouse", beside, "--listen", "0", "--data-dir", folder.resolve("apart"))) {
            String services = "warehouse: {services: '" + warehouse.address("table services") + "'}\n";
            Path pipeline = pipeline("shop", services + security(forLoopback, OWNER));
            Invocation.of("load", pipeline, "sales=" + rows).exitedWith(0);
            assertThat(Invocation.rows(pipeline, "select count(*) from sales")).containsExactly("2");

            Path wrongToken = pipeline("token", services + security(forLoopback, TILL));
            assertThat(Invocation.of("load", wrongToken, "prices=" + rows).failedWith(1))
                    .contains("do not accept this token");
            Path wrongTrust = pipeline("trust", services + security(forTheMachine, OWNER));
            assertThat(Invocation.of("sql", wrongTrust, "select 1").failedWith(1))
                    .contains("not trusted");
        }
    }

    @Test
    void withNoTokenOnlyTheFoldersOwnerMayQueryAndThenOnlyTables() throws IOException {
        Path pipeline = pipeline("shop", "");
        try (Serving run = new Serving("run", pipeline, "--listen", "0")) {
            String services = run.address("table services");
            Path stranger = pipeline("stranger", "warehouse: {services: '" + services + "'}");
            assertThat(Invocation.of("sql", stranger, "select 1", "--data-dir", folder.resolve("stranger"))
                            .failedWith(1))
                    .contains("not open to other processes");
            assertThat(Serving.get(HttpClient.newHttpClient(), services + "/tables/sales?wsdl"))
                    .startsWith("200 ");

            Invocation.of("rejects", pipeline).exitedWith(0);
            for (String query : List.of(
                    "from '" + rows + "'",
                    "copy sales to '" + rows + "'",
                    "attach ':memory:' as m",
                    "set threads = 1",
                    "delete from sales")) {
                assertThat(Invocation.of("sql", pipeline, query).failedWith(2)).contains("the query failed: only");
            }
            Path data = folder.resolve(".freshet/shop");
            assertThat(Files.getPosixFilePermissions(data)).isEqualTo(PosixFilePermissions.fromString("rwx------"));
            assertThat(Files.getPosixFilePermissions(data.resolve("run/services/token")))
                    .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        }
    }

    @Test
    void withNoTokenTableServicesThatRunApartServeTheirOwnDataFolderUnlessTheyAreInsecure() throws IOException {
        Path pipeline = pipeline("shop", "warehouse: {services: 'http://" + FreshetProcess.freeAddress() + "'}");
        List<Object> stranger = List.of(pipeline, "--data-dir", folder.resolve("stranger"));
        try (Serving warehouse = new Serving("warehouse", pipeline);
                Serving run = new Serving("run", pipeline, "--listen", "0")) {
            assertThat(Invocation.of("sql", stranger, "select 1").failedWith(1))
                    .contains("not open to other processes", "--data-dir", "security.token");
            assertThat(Invocation.of("load", stranger, "sales=" + rows).failedWith(1))
                    .contains("\"claim\" is not open");

            warehouse.close();
            try (Serving withAnotherToken = new Serving("warehouse", pipeline)) {
                Invocation.of("send", pipeline, "sales=" + rows).exitedWith(0);
                assertThat(Invocation.rows(pipeline, "select count(*) from sales"))
                        .containsExactly("2");
                run.close();
            }
        }
        try (Serving warehouse = new Serving("warehouse", pipeline, "--insecure")) {
            assertThat(Invocation.rows(stranger, "select count(*) from sales")).containsExactly("2");
        }
    }

    @Test
    void nothingListensBeyondLoopbackWithoutTlsAndAToken() throws IOException {
        Path pipeline = pipeline("shop", "security: {token: " + OWNER + "}");
        for (String option : List.of("--listen", "--services", "--http")) {
            assertThat(Invocation.of("run", pipeline, option, "0.0.0.0:0").failedWith(2))
                    .contains("is open to other machines; set security.tls in");
        }
        assertThat(folder.resolve(".freshet")).doesNotExist();
    }

    @Test
    void metricsAreNotLoadedUntilTheyAreAskedFor() throws IOException {
        Path classes = folder.resolve("classes.txt");
        Map<String, String> logging = Map.of("JAVA_TOOL_OPTIONS", "-Xlog:class+load:file=" + classes + "::filecount=0");
        try (FreshetProcess run =
                FreshetProcess.servingIn(logging, folder, "run", pipeline("shop", ""), "--listen", "0")) {
            assertThat(run.output()).doesNotContain("status at");
        }
        assertThat(Files.readAllLines(classes))
                .anyMatch(line -> line.contains("IngestServer"))
                .noneMatch(line -> line.contains("io.micrometer"));
    }

    private Path pipeline(String name, String more) throws IOException {
        return Files.writeString(folder.resolve(name + ".yaml"), SHOP + more);
    }

    private static String security(TestCertificates tls, String token) {
        return """
                security:
                  tls: {certificate: '%s', key: '%s'}
                  token: %s
                  senders: {till: {token: %s, sources: [sales]}}
                """.formatted(tls.certificate(), tls.key(), token, TILL);
    }

    private static int post(HttpClient client, String url, String token) {
        HttpRequest request = HttpRequest.newBuilder(URI.create(url))
                .header("Authorization", "Bearer " + token)
                .POST(HttpRequest.BodyPublishers.ofString("id\n3\n"))
                .build();
        return client.sendAsync(request, HttpResponse.BodyHandlers.discarding())
                .join()
                .statusCode();
    }

    private Invocation send(String token, Path pipeline, String source, String to) {
        return Invocation.in(Map.of("FRESHET_TOKEN", token), "send", pipeline, source + "=" + rows, "--to", to);
    }

    private void insert(String to, String sender, String source) throws IOException, InterruptedException {
        try (FlowRegulator client = FlowRegulator.builder(sender, Files.createTempDirectory(folder, "spool"))
                .to(to)
                .tls(forLoopback.certificate())
                .token(TILL)
                .open()) {
            client.source(source, Schema.parse("id: int")).insert(3);
            client.awaitLoaded();
        }
    }
}
