package dev.freshet.services;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.records.block.Reject;
import dev.freshet.records.net.Secret;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.services.client.ServicesClient;
import dev.freshet.testing.DatabaseServer;
import dev.freshet.testing.TestDatabase;
import dev.freshet.warehouse.DatabaseSettings;
import dev.freshet.warehouse.Warehouse;
import dev.freshet.warehouse.jdbc.JdbcWarehouse;
import dev.freshet.warehouse.load.GroupLoader;
import dev.freshet.warehouse.load.LoadSettings;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** From the loader, over a socket and through the services, into a real database. */
class WholePathTest {
    private static final TableSpec NOTES = Samples.openTable("notes", "unit price: decimal(6,2)");
    private static final List<TableSpec> TABLES = List.of(Samples.SALES, Samples.STOCK, NOTES);

    @TempDir
    Path folder;

    private final Heard heard = new Heard();

    @Test
    void everyChangeReachesDuckDbOnce() throws Exception {
        loadInto(Samples.warehouse(folder, TABLES));
    }

    @Test
    void everyChangeReachesMysqlOnce() throws Exception {
        try (TestDatabase database = DatabaseServer.shared().newDatabase()) {
            loadInto(new DatabaseSettings(
                    new Secret(database.url()), null, null, folder, Samples.PIPELINE, TABLES, List.of(), 2));
        }
    }

    private void loadInto(DatabaseSettings contents) throws Exception {
        try (Warehouse warehouse = JdbcWarehouse.open(contents);
                TableServices services =
                        TableServices.start(warehouse, contents, ServiceSettings.local(folder, ZoneOffset.UTC, null));
                Wiretap tap = new Wiretap(services.address())) {
            ServicesClient client = new ServicesClient(tap.address(), null, null);
            LoadSettings settings = Samples.load(folder, Samples.GROUP, TABLES).withMemory(256 << 10);
            try (GroupLoader loader = GroupLoader.open(client, settings, heard, System::nanoTime)) {
                loadATransactionLargerThanMemory(loader);
                assertThat(Collected.query(client, "select count(*), max(id) from sales"))
                        .containsExactly(List.of(20_000L, 19_999L));

                tap.commitRepliesToLose.set(3);
                loadUpdatesAndAReject(loader);
                assertThat(tap.commitRepliesToLose).hasNegativeValue();
                assertThat(Collected.query(client, "select count(*) from sales"))
                        .containsExactly(List.of(20_050L));
                assertThat(Collected.query(client, "select * from stock")).containsExactly(List.of("nut", 2L));
                Collected rejects = new Collected();
                client.rejects(rejects);
                assertThat(rejects.rows)
                        .singleElement()
                        .satisfies(row -> assertThat(row).contains("a.csv:2", "too small"));

                appendTwice(new PlainHttp(services.address()));
                assertThat(Collected.query(client, "select * from notes"))
                        .containsExactly(List.of(new BigDecimal("1.50")));

                takeOverFrom(loader, client, settings);
            }
        }
    }

    private void loadATransactionLargerThanMemory(GroupLoader loader) throws InterruptedException {
        loader.add(
                "stock",
                Samples.pack(Samples.STOCK).add("nut", 1L).add("bolt", 1L).build());
        for (int first = 0; first < 20_000; first += 2_000) {
            while (!loader.hasRoom() && heard.failures.isEmpty()) {
                heard.room.acquire();
            }
            loader.add("sales", Samples.sales(first, 2_000));
        }
        loader.complete(1, 10, true);
        heard.awaitLoaded(1);
    }

    private void loadUpdatesAndAReject(GroupLoader loader) {
        loader.add("sales", Samples.sales(20_000, 50));
        loader.add(
                "stock",
                Samples.pack(Samples.STOCK)
                        .retract("nut", 1L)
                        .add("nut", 2L)
                        .retract("bolt", 1L)
                        .build());
        loader.reject(new Reject(2, "checked", 0, 20, "a.csv:2", "too small", "{}"));
        loader.complete(2, 20, true);
        heard.awaitLoaded(2);
    }

    private static void appendTwice(PlainHttp http) {
        String request = PlainHttp.envelope(
                PlainHttp.append("notes", "r1", "<row><unit_x0020_price>1.5</unit_x0020_price></row>"));
        assertThat(http.post("/tables/notes", request).body()).contains("<repeated>false");
        assertThat(http.post("/tables/notes", request).body()).contains("<repeated>true");
    }

    private void takeOverFrom(GroupLoader loader, ServicesClient client, LoadSettings settings) {
        assertThat(client.claim(settings.claimRequest()).position()).isEqualTo(2);
        loader.complete(3, 30, true);
        Heard.until(() -> !heard.failures.isEmpty());
        assertThat(loader.status().error()).contains("has taken over");
    }
}
