package dev.freshet.cli;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.freshet.records.net.Addresses;
import dev.freshet.records.net.Tls;
import dev.freshet.records.type.Schema;
import dev.freshet.regulator.FlowRegulator;
import dev.freshet.regulator.Source;
import dev.freshet.testing.TcpProxy;
import dev.freshet.testing.TestCertificates;
import java.io.IOException;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code apply} swaps the plan behind listeners that stay open. */
class PlanSwapTest {
    private static final String SALES = """
        sources:
          sales: {columns: {id: int, note: text}}
        tables:
          sales: {from: sales}
        """;

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"", "max_rejects: 9, "})
    void aBusySenderKeepsItsConnectionAndLosesNoRow(String limit) throws Exception {
        Site site = new Site(folder, TestWarehouse.DUCKDB).pipeline(SALES.replace("{columns", "{" + limit + "columns"));
        try (Serving service = new Serving("run", site.options(), "--listen", "0", "--http", "0");
                TcpProxy wire = proxyTo(service);
                FlowRegulator till = till(wire)) {
            Source sales = till.source("sales", Schema.parse("id: int", "note: text"));
            AtomicBoolean selling = new AtomicBoolean(true);
            CompletableFuture<Integer> sold =
                    CompletableFuture.supplyAsync(() -> sell(sales, selling), work -> new Thread(work).start());
            try {
                site.awaitRows("select count(*) > 0 from sales", "true");
                site.pipeline(SALES.replace("note: text", "note: text, till: int") + """
          total: {from: total}
        steps:
          total: {from: sales, aggregate: {values: {n: count(*)}}}
        """);

                site.run("apply").exitedWith(0);
            } finally {
                selling.set(false);
            }

            int count = sold.join();
            assertThat(till.awaitLoaded(Duration.ofMinutes(1))).isTrue();
            assertThat(wire.accepted()).isEqualTo(1);
            assertThat(site.rows("select count(*), count(distinct id), max(n) from sales, total"))
                    .containsExactly(count + "," + count + "," + count);
            assertThat(Serving.post(service.address("status") + "/sources/sales", "id,till\n-1,7\n"))
                    .startsWith("20");
            site.awaitRows("select till from sales where id = -1", "7");
            assertThat(site.status().exitedWith(0).out()).contains("total");
        }
    }

    @Test
    void aSenderWhoseColumnIsDroppedIsRefusedAndTheOthersGoOn() throws Exception {
        Site site = new Site(folder, TestWarehouse.DUCKDB)
                .pipeline(SALES.replace("sales: {from: sales}", "sales: {from: ids}")
                        + "steps: {ids: {from: sales, select: [id]}}\n");
        try (Serving service = new Serving("run", site.options(), "--listen", "0");
                TcpProxy wire = proxyTo(service);
                FlowRegulator till = till(wire)) {
            Source sales = till.source("sales", Schema.parse("id: int", "note: text"));
            sales.insert(1, "tea");
            till.awaitLoaded();
            site.pipeline(Files.readString(folder.resolve("shop.yaml"))
                    .replace("name: shop\n", "")
                    .replace(", note: text", ""));

            site.run("apply").exitedWith(0);

            await().atMost(Duration.ofMinutes(1)).until(() -> wire.accepted() == 2);
            sales.insert(2, "bun");
            assertThatThrownBy(till::awaitLoaded).hasMessageContaining("has no column \"note\"");
            site.run("send", site.csv("sales", "id", "3")).exitedWith(0);
            assertThat(site.rows("select id from sales order by id")).containsExactly("1", "3");
        }
    }

    @Test
    void aNewTokenGuardsThePortsThatWereOpen() throws Exception {
        Site site = new Site(folder, TestWarehouse.DUCKDB).pipeline(SALES);
        try (Serving service = new Serving("run", site.options(), "--listen", "0", "--http", "0");
                TcpProxy wire = proxyTo(service);
                FlowRegulator till = till(wire)) {
            Source sales = till.source("sales", Schema.parse("id: int"));
            sales.insert(1);
            till.awaitLoaded();
            site.pipeline(SALES + "security: {token: a-token-of-some-length}\n");

            site.run("apply").exitedWith(0);

            assertThatThrownBy(() -> {
                        sales.insert(2);
                        till.awaitLoaded();
                    })
                    .hasMessageContaining("it gave no token");
            assertThat(Serving.post(service.address("status") + "/sources/sales", "id\n4\n"))
                    .startsWith("401");
            site.run("send", site.csv("sales", "id", "3")).exitedWith(0);
            assertThat(site.rows("select id from sales order by id")).containsExactly("1", "3");
        }
    }

    @Test
    void tlsIsTurnedOnAndTheServersOwnAgentGoesOn() throws IOException {
        TestCertificates tls = TestCertificates.create(folder);
        Path tailed = Files.writeString(folder.resolve("sales.csv"), "id\n1\n");
        String followed = SALES.replace("{columns", "{tail: sales.csv, columns");
        Site site = new Site(folder, TestWarehouse.DUCKDB).pipeline(followed);
        try (Serving service = new Serving("run", site.options(), "--listen", "0", "--http", "0", "--follow")) {
            site.awaitRows("select id from sales", "1");
            site.pipeline(followed
                    + "security: {tls: {certificate: '%s', key: '%s'}}\n".formatted(tls.certificate(), tls.key()));

            site.run("apply").exitedWith(0);

            Files.writeString(tailed, "2\n", APPEND);
            site.awaitRows("select id from sales order by id", "1", "2");
            HttpClient https = HttpClient.newBuilder()
                    .sslContext(Tls.client(tls.certificate()))
                    .build();
            assertThat(Serving.get(https, service.address("status").replace("http:", "https:") + "/metrics"))
                    .startsWith("200");
        }
    }

    private static int sell(Source sales, AtomicBoolean selling) {
        int count = 0;
        while (selling.get()) {
            sales.insert(++count, "tea");
            LockSupport.parkNanos(1_000_000);
        }
        return count;
    }

    private FlowRegulator till(TcpProxy wire) {
        return FlowRegulator.builder("till", folder.resolve("spool"))
                .to("127.0.0.1:" + wire.port())
                .open();
    }

    private static TcpProxy proxyTo(Serving service) throws IOException {
        return new TcpProxy(
                "127.0.0.1", Addresses.parse(service.address("senders")).getPort());
    }
}
