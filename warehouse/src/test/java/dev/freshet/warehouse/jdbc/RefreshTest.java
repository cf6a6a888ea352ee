package dev.freshet.warehouse.jdbc;

import static dev.freshet.warehouse.WarehouseException.Kind.FATAL;
import static dev.freshet.warehouse.WarehouseException.Kind.HALT;
import static dev.freshet.warehouse.jdbc.Rig.assertFails;
import static dev.freshet.warehouse.jdbc.Rig.keys;
import static dev.freshet.warehouse.jdbc.Rig.pack;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.records.bytes.Digest;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.spec.ViewSpec;
import dev.freshet.records.type.Type;
import dev.freshet.warehouse.Claim;
import dev.freshet.warehouse.DatabaseSettings;
import dev.freshet.warehouse.Part;
import dev.freshet.warehouse.RefreshRequest;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RefreshTest {
    private static final TableSpec SALE =
            Rig.keyed("sale", List.of("id"), "id: int not null", "shop: varchar(4)", "amount: int");
    private static final String TOTALS = "select shop, sum(amount) as total from sale group by shop";

    @TempDir
    Path folder;

    private Rig rig;

    @AfterEach
    void dropDatabase() throws Exception {
        rig.close();
    }

    @ParameterizedTest
    @EnumSource(names = {"DUCKDB", "MYSQL_LOAD", "MARIADB_LOAD"})
    void onlyThePartitionsThatRowsLeftOrEnteredAreRecomputed(Setup setup) throws Exception {
        ViewSpec totals = byShop("totals", TOTALS, "sale");
        ViewSpec copy = byShop("copied", "select * from totals", "totals");
        rig = new Rig(setup, folder);
        start(totals, copy);
        rig.commit(Part.ofInserts(
                SALE,
                pack(SALE)
                        .add(1, "a", 1)
                        .add(2, "a ", 2)
                        .add(3, "'\\é", 3)
                        .add(4, null, 4)
                        .add(5, "A", 5)
                        .build()));
        refresh(totals);
        refresh(copy);
        assertThat(refresh(totals)).isFalse();
        // What a refresh leaves alone keeps these false totals.
        rig.execute("update totals set total = -1", "update copied set total = -2");

        rig.commit(
                Part.ofDeletes(SALE, keys(SALE, 3)),
                Part.ofUpserts(SALE, pack(SALE).add(1, null, 10).build()));
        rig.stop();
        start(totals, copy);
        assertThat(refresh(totals)).isTrue();
        assertThat(refresh(copy)).isTrue();

        assertThat(rig.rows("select * from totals")).containsExactlyInAnyOrder("a |-1", "A|-1", "<null>|14");
        assertThat(rig.rows("select * from copied")).containsExactlyInAnyOrder("a |-2", "A|-2", "<null>|14");
    }

    @ParameterizedTest
    @EnumSource(names = {"DUCKDB", "MYSQL_LOAD", "MARIADB_LOAD"})
    void aViewIsBuiltAnewWhenItWasEditedAbsentOrDropped(Setup setup) throws Exception {
        ViewSpec totals = byShop("totals", TOTALS, "sale");
        rig = new Rig(setup, folder);
        start(totals);
        sell(1, "a", 1);
        refresh(totals);

        start();
        sell(2, "b", 2);
        start(totals);
        refresh(totals);
        assertThat(rig.rows("select * from totals")).containsExactlyInAnyOrder("a|1", "b|2");

        ViewSpec edited = byShop("totals", "select shop, id, amount from sale -- all", "sale");
        start(edited);
        refresh(edited);
        assertThat(rig.rows("select * from totals")).containsExactlyInAnyOrder("a|1|1", "b|2|2");

        rig.execute("drop table totals");
        sell(3, "c", 3);
        assertFails(HALT, () -> refresh(edited), "view \"totals\" fails");
        refresh(edited);
        assertThat(rig.rows("select id from totals")).containsExactlyInAnyOrder("1", "2", "3");
    }

    @ParameterizedTest
    @EnumSource(names = {"DUCKDB", "MYSQL_LOAD"})
    void aRefreshIsFencedAndReplacesNobodysTable(Setup setup) {
        ViewSpec totals = byShop("totals", TOTALS, "sale");
        rig = new Rig(setup, folder);
        start(totals);
        rig.execute("create table totals as select 7 as mine");
        assertFails(HALT, () -> refresh(totals), "not this pipeline's view");
        assertThat(rig.rows("select * from totals")).containsExactly("7");

        assertFails(FATAL, () -> refresh(byShop("totals", "select 1", "sale")), "differ in view");
        rig.warehouse.claim(Rig.GROUP, Rig.LOG, Long.MAX_VALUE);
        assertFails(FATAL, () -> refresh(totals), "taken over");
    }

    @Test
    void sqlMeansWhatItDoesToTheServer() {
        ViewSpec text = byShop("texts", "select \"shop\" as shop, amount / (id - 1) as share from sale", "sale");
        ViewSpec ungrouped = byShop("ungrouped", "select shop, sum(amount) as total from sale", "sale");
        rig = new Rig(Setup.MYSQL_LOAD, folder);
        start(text, ungrouped);
        sell(1, "a", 1);
        refresh(text);
        sell(2, "b", 2);
        refresh(text);

        assertThat(rig.rows("select * from texts")).containsExactlyInAnyOrder("shop|<null>", "shop|2.0000");
        assertFails(HALT, () -> refresh(ungrouped), "only_full_group_by");
    }

    /** The view's query stops at a lock, with its snapshot taken, while rows move between partitions. */
    @ParameterizedTest
    @EnumSource(names = {"MYSQL_LOAD", "MARIADB_LOAD"})
    void commitsAndReadersGoOnDuringARefreshWhichEndsInOneState(Setup setup) throws Exception {
        rig = new Rig(setup, folder);
        String name = "'" + rig.server.name() + "'";
        String gate = "get_lock(if(id > 0, " + name + ", ''), 100) + release_lock(if(id > 0, " + name + ", ''))";
        ViewSpec view = byShop("gated", "select shop, id, " + gate + " as passed from sale", "sale");
        start(view);
        sell(1, "a", 1);
        sell(2, "b", 1);
        refresh(view);
        sell(3, "a", 1);
        try (Connection holder = rig.server.connect();
                Statement statement = holder.createStatement()) {
            statement.execute("select get_lock(" + name + ", 0)");
            CompletableFuture<Boolean> refreshing = CompletableFuture.supplyAsync(() -> refresh(view));
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> !rig.server
                            .rows("select 1 from information_schema.processlist"
                                    + " where state = 'User lock' and db = database()")
                            .isEmpty());

            rig.commit(Part.ofUpserts(
                    SALE, pack(SALE).add(1, "b", 1).add(2, "a", 1).build()));
            assertThat(rig.rows("select shop, id from gated")).containsExactlyInAnyOrder("a|1", "b|2");
            statement.execute("select release_lock(" + name + ")");
            refreshing.join();
        }
        assertThat(rig.rows("select shop, id from gated")).containsExactlyInAnyOrder("b|1", "a|2", "a|3");
    }

    private void start(ViewSpec... views) {
        DatabaseSettings plain = rig.settings(rig.url(), "shop", SALE);
        rig.warehouse = rig.open(new DatabaseSettings(
                plain.url(), null, null, plain.embeddedFile(), "shop", plain.tables(), List.of(views), 2));
        Claim claim = rig.warehouse.claim(Rig.GROUP, Rig.LOG, Long.MAX_VALUE);
        rig.fence = claim.fence();
        rig.position = claim.position();
    }

    private void sell(int id, String shop, int amount) {
        rig.commit(Part.ofInserts(SALE, pack(SALE).add(id, shop, amount).build()));
    }

    private boolean refresh(ViewSpec view) {
        return rig.warehouse
                .views()
                .refresh(new RefreshRequest(view.name(), view.definition(), Rig.GROUP, Rig.LOG, rig.fence));
    }

    private static ViewSpec byShop(String name, String sql, String input) {
        ViewSpec.Partitioning by = new ViewSpec.Partitioning("shop", input, "shop", false, Type.varchar(4));
        return new ViewSpec(name, sql, Duration.ZERO, 1, List.of(input), Optional.of(by), false, Digest.hex(sql));
    }
}
