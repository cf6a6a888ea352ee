package dev.freshet.warehouse.jdbc;

import static dev.freshet.warehouse.WarehouseException.Kind.HALT;
import static dev.freshet.warehouse.WarehouseException.Kind.OUTAGE;
import static dev.freshet.warehouse.jdbc.Rig.GROUP;
import static dev.freshet.warehouse.jdbc.Rig.LOG;
import static dev.freshet.warehouse.jdbc.Rig.assertFails;
import static dev.freshet.warehouse.jdbc.Rig.filler;
import static dev.freshet.warehouse.jdbc.Rig.keyless;
import static dev.freshet.warehouse.jdbc.Rig.pack;
import static dev.freshet.warehouse.jdbc.Rig.rejecting;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.warehouse.Claim;
import dev.freshet.warehouse.Part;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What happens between Freshet and a server, and on the server meanwhile. */
@ParameterizedClass
@EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "DUCKDB")
class DeliveryTest extends RigTest {
    /** In the driver's "Communications link failure", and in the server's "communication packets", if that comes first. */
    private static final String LINK_BROKE = "ommunication";

    @Test
    void aConnectionCutJustBeforeOrAfterCommitLeavesEveryRowOnce() throws IOException {
        try (Wire wire = new Wire(rig.server.server())) {
            rig.startAt(wire.reroute(rig.url()), SALES);

            wire.once(Wire.Fault.CUT_BEFORE, "COMMIT");
            assertFails(OUTAGE, () -> rig.commit(sales(0)), LINK_BROKE);
            assertThat(rig.rows("select count(*) from sales")).containsExactly("0");
            rig.commit(sales(0));

            wire.once(Wire.Fault.CUT_AFTER, "COMMIT");
            assertFails(OUTAGE, () -> rig.commit(sales(100)), LINK_BROKE);
            await().until(() -> rig.rows("select count(*) from sales").contains("100"));
            rig.commit(sales(100));

            assertThat(rig.rows("select count(*), count(distinct id) from sales"))
                    .containsExactly("100|100");
        }
    }

    @Test
    void aLoadDataStreamThatBreaksLeavesNoneOfItsRows() throws IOException {
        assumeTrue(setup.bulk);
        PackBuilder rows = pack(SALES);
        IntStream.range(0, 2_000).forEach(id -> rows.add(id, "x".repeat(1_000)));
        Part manyPackets = Part.ofInserts(SALES, rows.build());
        try (Wire wire = new Wire(rig.server.server())) {
            rig.startAt(wire.reroute(rig.url()), SALES);

            wire.once(Wire.Fault.CUT_AMID_ROWS, "LOAD");
            assertFails(OUTAGE, () -> rig.commit(manyPackets), LINK_BROKE);
            // The repeat waits for the position row, so the broken transaction has ended by then.
            rig.commit(manyPackets);

            assertThat(rig.rows("select count(*), count(distinct id), min(length(note)) from sales"))
                    .containsExactly("2000|2000|1000");
        }
    }

    @Test
    void aCommitTakesOneStatementForEachTableByThePathThatTheDescriptionNames() throws IOException {
        try (Wire wire = new Wire(rig.server.server())) {
            rig.startAt(wire.reroute(rig.url()), SALES);
            rig.commit(sales(0));
            wire.statements.clear();

            rig.commit(sales(100));

            assertThat(wire.statements)
                    .map(sql -> sql.split(" ", 2)[0].toUpperCase(Locale.ROOT))
                    .containsExactly("UPDATE", setup.bulk ? "LOAD" : "INSERT", "COMMIT");
            assertThat(rig.warehouse.description())
                    .endsWith(
                            setup.bulk
                                    ? "LOAD DATA LOCAL from memory"
                                    : "INSERT, because the URL says allowLoadLocalInfile=false");
        }
    }

    @Test
    void aClaimWaitsForACommitInFlight() throws SQLException {
        rig.start(SALES);
        try (Connection other = rig.server.connect();
                Statement statement = other.createStatement()) {
            other.setAutoCommit(false);
            statement.execute("UPDATE freshet_positions SET position = 7");
            CompletableFuture<Claim> claim =
                    CompletableFuture.supplyAsync(() -> rig.warehouse.claim(GROUP, LOG, Long.MAX_VALUE));
            awaitLockWait();

            other.commit();

            assertThat(claim.join().position()).isEqualTo(7);
        }
    }

    @Test
    void aDeadlockIsAnOutageAfterWhichTheCommitIsAppliedOnce() throws SQLException {
        TableSpec items = rejecting(ITEMS);
        rig.start(items, SALES);
        rig.commit(Part.ofInserts(items, pack(items).add(1, "old").add(2, "old").build()));
        rig.execute("CREATE TABLE ballast (n INT)");
        Part[] parts = {
            sales(0),
            Part.ofUpserts(items, filler(items, 100).add(1, "new").add(2, "new").build())
        };
        try (Connection other = rig.server.connect();
                Statement statement = other.createStatement()) {
            other.setAutoCommit(false);
            // The server gives up on the transaction that has done less.
            statement.execute("INSERT INTO ballast VALUES (0)" + ",(0)".repeat(1_000));
            statement.execute("SELECT * FROM items WHERE id = 2 FOR UPDATE");
            CompletableFuture<Void> loser =
                    CompletableFuture.runAsync(() -> assertFails(OUTAGE, () -> rig.commit(parts), "Deadlock"));
            awaitLockWait();
            statement.execute("SELECT * FROM items WHERE id = 1 FOR UPDATE");
            loser.join();
        }

        assertThat(rig.commit(parts).refusedRows()).isZero();
        assertThat(rig.rows("select (select count(*) from sales), count(*) from items where name = 'new'"))
                .containsExactly("50|2");
    }

    @Test
    void anInsertSelectByAnotherSessionHoldsTheLoaderUpUnlessItReadsCommitted() throws SQLException {
        rig.start(ITEMS);
        rig.commit(Part.ofUpserts(ITEMS, pack(ITEMS).add(1, "old").build()));
        rig.execute("CREATE TABLE copy (id INT, name VARCHAR(20))");
        Part[] update = {Part.ofUpserts(ITEMS, filler(ITEMS, 100).add(1, "new").build())};

        try (Connection other = rig.server.connect();
                Statement statement = other.createStatement()) {
            other.setAutoCommit(false);
            other.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
            statement.execute("INSERT INTO copy SELECT id, name FROM items");
            rig.commit(update);
            assertThat(rig.rows("select name from items where id = 1")).containsExactly("new");
            other.commit();

            other.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            statement.execute("INSERT INTO copy SELECT id, name FROM items");
            CompletableFuture<Void> held = CompletableFuture.runAsync(() -> rig.commit(update));
            awaitLockWait();
            other.commit();
            held.join();
        }
        assertThat(rig.rows("select count(*) from items")).containsExactly("51");
    }

    @Test
    void aConnectionThatTheServerDroppedForIdlenessIsReplacedUnnoticed() {
        rig.startAt(rig.url() + "&sessionVariables=wait_timeout=1", SALES);
        rig.commit(sales(0));
        await().until(() -> sessions("command = 'Sleep'") == 0);

        rig.commit(sales(100));

        assertThat(rig.rows("select count(*) from sales")).containsExactly("100");
    }

    @Test
    void aRowOverThePacketLimitIsRejectedWithItsSizeAndTheRestLoad() {
        PackBuilder rows = pack(SALES);
        IntStream.rangeClosed(0, 40).forEach(id -> rows.add(id, "x".repeat(id == 35 ? 2 << 20 : 100 << 10)));
        String limit = rig.server.rows("SELECT @@global.max_allowed_packet").get(0);
        rig.execute("SET GLOBAL max_allowed_packet = " + (1 << 20));
        try {
            rig.start(SALES);

            assertThat(rig.commit(Part.ofInserts(SALES, rows.build())).refusedRows())
                    .isEqualTo(1);

            assertThat(rig.rows("select count(*), max(length(note)) from sales"))
                    .containsExactly("40|102400");
            assertThat(rig.rejects().lines())
                    .singleElement()
                    .asString()
                    .contains("the row takes 20971", "max_allowed_packet", "{\"id\":35,", "bytes in all)");
        } finally {
            rig.execute("SET GLOBAL max_allowed_packet = " + limit);
        }
    }

    @Test
    void aUniqueKeyAddedInMidStreamCostsNoRow() {
        rig.start(ITEMS);
        rig.commit(Part.ofUpserts(ITEMS, pack(ITEMS).add(1, "P9").build()));
        rig.execute("ALTER TABLE items ADD UNIQUE (name)");
        Part part = Part.ofUpserts(ITEMS, filler(ITEMS, 100).add(2, "P9").build());

        assertFails(OUTAGE, () -> rig.commit(part), "altered");
        assertFails(HALT, () -> rig.commit(part), "{\"id\":2}");

        assertThat(rig.rows("select * from items")).containsExactly("1|P9");
    }

    @Test
    void valuesThatTheServerWouldCutOrRespellAreRefused() {
        TableSpec latin = rejecting(keyless("latin", "id: int", "note: text"));
        rig.execute(
                "CREATE TABLE sales (id INT, note VARCHAR(4)) CHARACTER SET utf8mb4",
                "CREATE TABLE latin (id INT, note TEXT) CHARACTER SET latin1");
        rig.start(rejecting(SALES), latin);

        rig.commit(
                Part.ofInserts(
                        SALES,
                        filler(SALES, 100)
                                .add(1, "too long")
                                .add(2, "ok    ")
                                .add(3, "Zoë")
                                .build()),
                Part.ofInserts(
                        latin, filler(latin, 100).add(4, "😀").add(5, "Zoë").build()));

        assertThat(rig.rows("select * from sales where id < 100")).containsExactly("3|Zoë");
        assertThat(rig.rows("select * from latin where id < 100")).containsExactly("5|Zoë");
        assertThat(rig.rejects().column("step")).containsExactly("latin", "sales", "sales");
    }

    private void awaitLockWait() {
        // The server refreshes this view only when it has gone unread for a tenth of a second.
        await().pollInterval(Duration.ofMillis(150))
                .until(() -> !rig.server
                        .rows("SELECT 1 FROM information_schema.innodb_trx WHERE trx_state = 'LOCK WAIT'")
                        .isEmpty());
    }

    private int sessions(String condition) {
        return rig.server
                .rows("SELECT id FROM information_schema.processlist WHERE db = DATABASE() AND " + condition)
                .size();
    }
}
