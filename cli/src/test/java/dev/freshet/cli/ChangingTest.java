package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.records.type.Schema;
import dev.freshet.regulator.FlowRegulator;
import dev.freshet.regulator.Transaction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The commands that a pipeline needs once it has rows: replay, apply and rebuild. */
class ChangingTest {
    private static final String SHOP = """
            name: shop
            sources:
              orders: {key: [id], columns: {id: int, amount: int not null}}
              visits: {columns: {page: varchar(5), paid: boolean, at: instant}}
            steps:
              checked: {from: orders, check: {large: amount > 100}}
              total: {from: checked, aggregate: {values: {amount: sum(amount), n: count(*)}}}
            tables:
              good: {from: checked}
              total: {from: total}
              visit: {from: visits}
            """;

    private static final String WIDER = SHOP.replace("id: int,", "id: bigint, note: text,")
            .replace("varchar(5)", "varchar(9)")
            .replace("> 100", "> 0")
            .replace(
                    "tables:",
                    "  pages: {from: visits, aggregate: {by: [page, paid], values: {last: max(at)}}}\ntables:\n  pages: {from: pages, group: slow}");

    @TempDir
    Path folder;

    private List<String> shop = List.of();
    private int files;

    @ParameterizedTest
    @EnumSource(names = {"DUCKDB", "MYSQL_LOAD_DATA"})
    void aStoppedServiceIsEditedReplayedAndRebuilt(TestWarehouse warehouse) throws IOException {
        start(warehouse, SHOP);
        run(
                        "load",
                        csv("orders", "id,amount", "1,10", "2,20", "3,300", "4,-1"),
                        csv("visits", "page,paid,at", "home,true,2026-01-02T03:04:05Z"))
                .exitedWith(3);
        edit(WIDER);
        assertThat(run("replay").failedWith(2)).contains("freshet apply");

        assertThat(run("apply", "--dry-run").exitedWith(0).out())
                .contains(
                        "table good gains column note",
                        "table good widens id from int to bigint",
                        "table pages is new, and is filled from table visit",
                        "wait for \"freshet replay\"");
        run("sql", "select * from pages").failedWith(2);
        run("apply").exitedWith(0);
        run(
                        "load",
                        csv("orders", "id,amount,note", "1,11,again", "5000000000,1,"),
                        csv("visits", "page,paid,at", "checkout,false,"))
                .exitedWith(0);

        assertThat(run("replay", "--dry-run", "--format", "csv").out().lines()).hasSize(3);
        assertThat(run("replay", "--step", "checked", "--since", "1h")
                        .exitedWith(3)
                        .out())
                .contains("replayed 1 row; 1 row rejected again; 1 row superseded");
        assertThat(rows("select amount, n from total")).containsExactly("332,4");
        assertThat(rows("select * from pages order by 1"))
                .containsExactly("checkout,false,", "home,true,2026-01-02T03:04:05Z");
        assertThat(run("rejects", "--summary", "--format", "csv").out())
                .contains("checked,superseded,1,", "checked,open,1,");

        edit(WIDER.replace("sum(amount)", "sum(2 * amount)").replace("group: slow", "group: default"));
        assertThat(run("apply").failedWith(2)).contains("freshet rebuild " + shop.get(0) + " total");
        run("rebuild", "total").exitedWith(0);
        assertThat(rows("select amount, n from total")).containsExactly("664,4");
        assertThat(rows("select commit_group from freshet_positions")).containsExactly("default");
        assertThat(rows("select table_name from information_schema.tables where table_name like 'freshet_new%'"))
                .isEmpty();
    }

    @Test
    void aFloodOfRejectsPausesItsSourceAloneUntilTheyAreReplayed() throws Exception {
        String limited = SHOP.replace("{key: [id],", "{key: [id], max_rejects: 2,");
        start(TestWarehouse.DUCKDB, limited);
        try (Serving service = new Serving("run", shop, "--listen", "0");
                FlowRegulator till = FlowRegulator.builder("till", folder.resolve("spool"))
                        .to(service.address("senders"))
                        .open()) {
            run("send", csv("orders", "id,amount", "1,1", "2,2", "3,3")).exitedWith(3);
            try (Transaction transaction = till.begin()) {
                transaction
                        .insert(till.source("orders", Schema.parse("id: int", "amount: int")), 4, 4)
                        .commit();
            }
            till.flush();
            String more = csv("orders", "id,amount", "5,5");

            assertThat(run("send", more).failedWith(1))
                    .contains("source orders is paused: 3 of its rows stand rejected");
            run("send", csv("visits", "page,paid,at", "home,true,")).exitedWith(0);
            assertThat(rows("select count(*) from freshet_rejects")).containsExactly("3");

            edit(limited.replace("> 100", "> 0"));
            run("apply").exitedWith(0);
            run("replay").exitedWith(0);
            run("send", more).exitedWith(0);
            till.awaitLoaded();
            assertThat(rows("select amount, n from total")).containsExactly("15,5");
        }
    }

    @Test
    void aTableThatWasEmptiedIsRebuiltFromFilesAndARefusedChangeLeavesTheServiceRunning() throws Exception {
        start(TestWarehouse.MYSQL_INSERT, SHOP);
        String visits = csv("visits", "page,paid,at", "home,true,", "home,true,");
        try (Serving service = new Serving("run", shop, "--listen", "0");
                Connection database = DriverManager.getConnection(shop.get(2));
                Statement byHand = database.createStatement()) {
            run("send", visits, csv("orders", "id,amount", "1,200")).exitedWith(0);
            byHand.execute("TRUNCATE visit");
            byHand.execute("CREATE INDEX by_page ON visit (page)");
            assertThat(run("rebuild", "visit").failedWith(2)).contains("kept in no state or table", "visits=FILE");
            assertThat(run("rebuild", "visit", "--data-dir", folder.resolve("mistyped"))
                            .failedWith(2))
                    .contains("mistyped is no data folder", "--lost-data-folder");
            assertThat(run("rebuild", "--lost-data-folder").failedWith(2)).contains("is not lost");
            run("rebuild", "visit", visits).exitedWith(0);
            assertThat(rows("select count(*) from visit use index (by_page)")).containsExactly("2");

            edit(SHOP.replace("> 100", "> 500"));
            assertThat(run("apply").failedWith(2)).contains("would reject rows that are loaded", "freshet rebuild");
            run("send", "--to", service.address("senders"), csv("orders", "id,amount", "2,300"))
                    .exitedWith(0);

            run("rebuild", "good", "total", csv("orders", "id,amount", "2,300", "3,700"))
                    .exitedWith(0);
            assertThat(rows("select amount, n from total")).containsExactly("700,1");
            await().untilAsserted(() -> assertThat(rows("select status, row_data from freshet_rejects"))
                    .singleElement()
                    .asString()
                    .startsWith("open,")
                    .contains("300"));
        }
    }

    private void start(TestWarehouse warehouse, String yaml) throws IOException {
        shop = Invocation.words(edit(yaml), warehouse.options());
    }

    private Path edit(String yaml) throws IOException {
        return Files.writeString(folder.resolve("shop.yaml"), yaml);
    }

    private String csv(String source, String... lines) throws IOException {
        return source + "=" + Files.write(folder.resolve(++files + ".csv"), List.of(lines));
    }

    private Invocation run(String command, Object... arguments) {
        return Invocation.of(command, shop, List.of(arguments));
    }

    private List<String> rows(String query) {
        return Invocation.rows(shop, query);
    }
}
