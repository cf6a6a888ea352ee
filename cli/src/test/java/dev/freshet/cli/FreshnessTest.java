package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.microsoft.playwright.Page;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import dev.freshet.adsa.deploy.DataFolder;
import dev.freshet.adsa.deploy.ServiceClient;
import dev.freshet.adsa.watch.StatusReport;
import dev.freshet.records.type.Schema;
import dev.freshet.regulator.FlowRegulator;
import dev.freshet.regulator.Source;
import dev.freshet.testing.DatabaseServer;
import dev.freshet.testing.Flavor;
import dev.freshet.testing.ReleasedFixture;
import dev.freshet.testing.TestDatabase;
import java.io.IOException;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Green means fresh, from a source's commit to the warehouse's. */
class FreshnessTest {
    private static final String SHOP = """
            name: shop
            sources:
              sales: {tail: "in/*.csv", columns: {id: int}}
              notes: {columns: {id: int}, max_rejects: 1}
            steps:
              positive: {from: notes, check: {positive: id > 0}}
            tables:
              sale: {from: sales}
              note: {from: positive}
            views:
              sale_count: {sql: select count(*) as n from sale}
              note_count: {sql: select count(*) as n from note}
            """;

    private final HttpClient client = HttpClient.newHttpClient();

    @TempDir
    Path folder;

    private Path pipeline;

    @Test
    void anAgentThatIsAbsentOrDeadMakesItsTablesStaleEverywhereAlsoAfterARestart() throws Exception {
        pipeline = Files.writeString(folder.resolve("shop.yaml"), SHOP);
        Files.writeString(Files.createDirectory(folder.resolve("in")).resolve("a.csv"), "id\n1\n");
        Instant agentStarted;
        Instant agentGone;
        try (Serving service = serve()) {
            assertThat(check("1d").failedWith(1)).contains("has never been complete; it waits for source sales");
            eventually(() ->
                    assertThat(recorded("fresh_at < '1971-01-01'")).containsExactly("sale,sales", "sale_count,sales"));

            agentStarted = Instant.now();
            try (Serving agent = new Serving("agent", pipeline)) {
                eventually(() -> check("1m").exitedWith(0));
                assertThat(Invocation.rows(pipeline, "select n from sale_count"))
                        .containsExactly("1");
                String logEnd = metric(service, "freshet_log_position");
                Instant idle = Instant.now();
                eventually(
                        () -> assertThat(recorded("fresh_at > '" + idle + "'")).hasSize(4));
                assertThat(metric(service, "freshet_log_position")).isEqualTo(logEnd);
                assertThat(report().senders())
                        .extracting(StatusReport.Sender::name)
                        .noneMatch(name -> name.contains("progress"));
            }
            agentGone = Instant.now();
        }

        try (Serving service = serve()) {
            eventually(() -> assertThat(get(service, "/health"))
                    .startsWith("503 {\"state\":\"stale\",\"reason\":\"source sales is read only up to"));
            double leastAge = Duration.between(agentGone, Instant.now()).toMillis() / 1e3;
            for (String name : List.of(
                    "freshet_source_lag_seconds{source=\"sales\"}",
                    "freshet_table_staleness_seconds{table=\"sale\"}")) {
                assertThat(Double.valueOf(metric(service, name))).as(name).isGreaterThan(leastAge);
            }
            assertThat(check("4s").failedWith(1)).contains("it waits for source sales", "no agent reports on it");
            assertThat(check("4s", "--of", "note,note_count").exitedWith(0).out())
                    .containsPattern("sale +default +\\S+ s +waits for source sales");
            eventually(() -> assertThat(recorded("fresh_at between '" + agentStarted + "' and '" + agentGone + "'"))
                    .containsExactly("sale,sales", "sale_count,sales"));

            try (Page page = Chromium.newPage()) {
                page.navigate(service.address("status"));
                PlaywrightAssertions.assertThat(page).hasTitle("Stale · shop · Freshet");
                PlaywrightAssertions.assertThat(page.locator("#freshness")).containsText("behind source sales");
                PlaywrightAssertions.assertThat(page.locator("#sources")).containsText("no agent reports on it");
                PlaywrightAssertions.assertThat(page.locator(".node.bad b"))
                        .hasText(new String[] {"sales", "sale", "sale_count"});

                try (Serving agent = new Serving("agent", pipeline)) {
                    PlaywrightAssertions.assertThat(page).hasTitle("Healthy · shop · Freshet");
                }
            }
        }
    }

    @Test
    void rowsThatWaitInAClientsSpoolCount() throws Exception {
        pipeline = Files.writeString(folder.resolve("shop.yaml"), SHOP.replace("tail: \"in/*.csv\", ", ""));
        try (Serving service = serve();
                FlowRegulator till = FlowRegulator.builder("till", folder.resolve("spool"))
                        .to(service.address("senders"))
                        .open()) {
            Source notes = till.source("notes", Schema.parse("id: int"));
            for (int id = -2; id < 0; id++) {
                notes.insert(id);
                till.awaitLoaded();
            }
            notes.insert(1);

            eventually(() -> assertThat(report().tables())
                    .extracting(StatusReport.Table::waitsFor)
                    .containsExactly(null, "notes"));
            assertThat(check("1s", "--of", "note").failedWith(1)).contains("it waits for source notes");

            Invocation.of("replay", pipeline, "--discard");
            till.awaitLoaded();
            eventually(() -> assertThat(report().sources()).isEmpty());
        }
    }

    @Test
    void aLockedTableIsBehindByItsOwnGroupsPace() throws Exception {
        try (TestDatabase warehouse = DatabaseServer.shared(Flavor.MYSQL).newDatabase()) {
            pipeline = Files.writeString(folder.resolve("shop.yaml"), """
                    name: shop
                    warehouse: {url: "%s"}
                    sources:
                      sales: {columns: {id: int}}
                    tables:
                      archive: {from: sales, group: hourly}
                      sale: {from: sales}
                    groups:
                      hourly: {every: 1h}
                    """.formatted(warehouse.url()));
            try (Serving service = serve();
                    FlowRegulator till = FlowRegulator.builder("till", folder.resolve("spool"))
                            .to(service.address("senders"))
                            .open()) {
                Source sales = till.source("sales", Schema.parse("id: int"));
                sales.insert(1);
                till.awaitLoaded();
                try (Connection locker = warehouse.connect();
                        Statement sql = locker.createStatement()) {
                    sql.execute("LOCK TABLES sale WRITE");
                    sales.insert(2);

                    eventually(() -> assertThat(get(service, "/health"))
                            .startsWith("503 {\"state\":\"behind\",\"reason\":\"group default: rows have waited")
                            .contains("{\"name\":\"hourly\",\"state\":\"running\""));
                    assertThat(report().bottleneck()).isEqualTo("group default");
                }
                eventually(() -> assertThat(get(service, "/health")).startsWith("200 {\"state\":\"running\""));
                assertThat(warehouse.rows("select count(*) from archive")).containsExactly("1");
            }
        }
    }

    @Test
    void aReleasedWarehousesTableGainsItsColumn() throws IOException {
        pipeline = ReleasedFixture.unpack("stopped", "shop", folder);
        List<Object> shop = List.of(pipeline, "--data-dir", folder.resolve("data"));

        Invocation.of("load", shop, "quotes=" + ReleasedFixture.file("shop/3-quotes.csv"));

        assertThat(Invocation.rows(shop, "select count(*) > 0, count(waits_for) from freshet_freshness"))
                .containsExactly("true,0");
    }

    @Test
    void aUserWhoMayNotAddThatColumnStillRecordsTheTimes() throws IOException {
        try (TestDatabase warehouse = DatabaseServer.shared(Flavor.MYSQL).newDatabase()) {
            pipeline = Files.writeString(
                    folder.resolve("shop.yaml"),
                    "{name: shop, sources: {sales: {columns: {id: int}}}, tables: {sale: {from: sales}}}");
            Path sales = Files.writeString(folder.resolve("sales.csv"), "id\n1\n");
            String user = warehouse.name();
            Invocation.of("load", pipeline, sales, "--warehouse", warehouse.url())
                    .exitedWith(0);
            warehouse.execute(
                    "ALTER TABLE freshet_freshness DROP waits_for",
                    "DELETE FROM freshet_freshness",
                    "CREATE USER " + user,
                    "GRANT SELECT, INSERT, UPDATE, DELETE ON " + warehouse.name() + ".* TO " + user);

            Invocation.of(
                            "load",
                            pipeline,
                            sales,
                            "--warehouse",
                            warehouse.url().replace("user=root", "user=" + user))
                    .exitedWith(0);
            assertThat(warehouse.rows("select table_name from freshet_freshness"))
                    .containsExactly("sale");

            Invocation.of("load", pipeline, sales, "--warehouse", warehouse.url())
                    .exitedWith(0);
            assertThat(warehouse.rows("select table_name from freshet_freshness where waits_for is null"))
                    .containsExactly("sale");
        }
    }

    private Serving serve() {
        return new Serving("run", pipeline, "--listen", "0", "--http", "0");
    }

    private Invocation check(String limit, String... options) {
        return Invocation.of("status", pipeline, "--max-staleness", limit, List.of(options));
    }

    private StatusReport report() throws InterruptedException {
        return ServiceClient.on(new DataFolder(folder.resolve(".freshet/shop")))
                .orElseThrow()
                .report();
    }

    /** The tables and views whose rows in the warehouse meet the condition, each with the source that it waits for. */
    private List<String> recorded(String condition) {
        return Invocation.rows(
                pipeline, "select table_name, waits_for from freshet_freshness where " + condition + " order by 1");
    }

    private String metric(Serving service, String name) {
        return get(service, "/metrics")
                .lines()
                .filter(line -> line.startsWith(name + " "))
                .findAny()
                .orElseThrow()
                .substring(name.length() + 1);
    }

    private String get(Serving service, String path) {
        return Serving.get(client, service.address("status") + path);
    }

    private static void eventually(ThrowingRunnable assertion) {
        await().atMost(Duration.ofMinutes(1)).pollDelay(Duration.ZERO).untilAsserted(assertion);
    }
}
