package dev.freshet.warehouse.jdbc;

import static dev.freshet.warehouse.WarehouseException.Kind.OUTAGE;
import static dev.freshet.warehouse.jdbc.Rig.appending;
import static dev.freshet.warehouse.jdbc.Rig.assertFails;
import static dev.freshet.warehouse.jdbc.Rig.keyed;
import static dev.freshet.warehouse.jdbc.Rig.keys;
import static dev.freshet.warehouse.jdbc.Rig.latestWins;
import static dev.freshet.warehouse.jdbc.Rig.pack;
import static dev.freshet.warehouse.jdbc.Rig.rejecting;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.testing.TestDatabase;
import dev.freshet.warehouse.Part;
import dev.freshet.warehouse.Remodeling;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Foreign keys and triggers that the server does not show to Freshet's user. */
@ParameterizedClass
@EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "DUCKDB")
class HiddenDependantsTest extends RigTest {
    /** Enough for an update to go by REPLACE where it may. */
    private static final int ROWS = 300;

    private static final String LEAST = "SELECT, INSERT, UPDATE, DELETE, CREATE";

    private TestDatabase hidden;
    private String items;

    @BeforeEach
    void createHiddenSchema() {
        hidden = rig.server.server().newDatabase();
        items = rig.server.name() + ".items";
    }

    @AfterEach
    void dropHiddenSchema() {
        if (hidden != null) {
            hidden.close();
        }
    }

    @Test
    void noUpdateCascadesWhateverTheTablesKeysAndTheUsersGrants() {
        for (String privileges : List.of(LEAST, "ALL")) {
            for (String indexes :
                    List.of("PRIMARY KEY (id)", "PRIMARY KEY (id), UNIQUE (name)", "PRIMARY KEY (id), KEY (name)")) {
                hidden.execute("DROP TABLE IF EXISTS children");
                rig.execute(
                        "DROP TABLE IF EXISTS items, freshet_tables",
                        "CREATE TABLE items (id INT, name VARCHAR(20), " + indexes + ")");
                rig.startAt(urlOfUserWith(privileges), ITEMS);
                rig.commit(Part.ofInserts(ITEMS, named("a", ROWS).build()));
                createChildren("id");

                rig.commit(Part.ofUpserts(ITEMS, named("b", ROWS).build()));
                rig.commit(Part.ofUpserts(
                        ITEMS, pack(ITEMS).add(0, "b1").add(1, "b0").build()));

                assertThat(hidden.rows("SELECT count(*), min(name) FROM children JOIN " + items + " USING (id)"))
                        .as(privileges + " on " + indexes)
                        .containsExactly(ROWS + "|b0");
            }
        }
        rig.commit(Part.ofDeletes(ITEMS, keys(ITEMS, 5)));
        assertThat(hidden.rows("SELECT count(*) FROM children")).containsExactly(String.valueOf(ROWS - 1));
    }

    @Test
    void aForeignKeyToAnotherColumnFollowsItsUpdates() {
        rig.execute("CREATE TABLE items (id INT PRIMARY KEY, name VARCHAR(20) UNIQUE)");
        rig.startAt(urlOfUserWith("ALL"), ITEMS);
        rig.commit(Part.ofInserts(ITEMS, named("a", ROWS).build()));
        createChildren("name");

        rig.commit(Part.ofUpserts(ITEMS, named("b", ROWS).build()));

        assertThat(hidden.rows("SELECT count(*) FROM children WHERE name LIKE 'b%'"))
                .containsExactly(String.valueOf(ROWS));
    }

    @Test
    void aRefusedUpdateDeletesNoChildren() {
        rig.execute("CREATE TABLE items (id INT PRIMARY KEY, name VARCHAR(20) NOT NULL)");
        rig.startAt(urlOfUserWith(LEAST), rejecting(ITEMS));
        rig.commit(Part.ofInserts(ITEMS, named("a", 2).build()));
        createChildren("id");

        rig.commit(Part.ofUpserts(ITEMS, pack(ITEMS).add(0, null).build()));

        assertThat(rig.rows("select * from items")).containsExactly("1|a1");
        assertThat(hidden.rows("SELECT id FROM children ORDER BY id")).containsExactly("0", "1");
    }

    @Test
    void aForeignKeyPointsAtTheNewTableAfterARebuild() {
        String url = urlOfUserWith("ALL");
        rig.startAt(url, ITEMS);
        rig.commit(Part.ofInserts(ITEMS, named("a", 2).build()));
        createChildren("id");
        var settlement = new Remodeling.Settlement(
                Rig.LOG, rig.position, Map.of("items", Rig.GROUP), List.of(), List.of("items"), List.of());

        try (Remodeling remodeling = new JdbcRemodeling(rig.settings(url, "shop", ITEMS))) {
            remodeling.createShadow(ITEMS, Optional.of(ITEMS), true, true);
            remodeling.fillShadow(
                    ITEMS, List.of(Part.ofInserts(ITEMS, named("b", 2).build())));
            remodeling.settle(settlement);
            // A start after a crash settles once more.
            remodeling.settle(settlement);
        }

        assertThat(rig.rows("select * from items order by id")).containsExactly("0|b0", "1|b1");
        assertThat(rig.rows("show tables")).noneMatch(table -> table.startsWith("freshet_new"));
        rig.execute("DELETE FROM items WHERE id = 0");
        assertThat(hidden.rows("SELECT id FROM children")).containsExactly("1");
    }

    @Test
    void triggersSeeAnUpdateAsOneAndANewRowOnce() {
        TableSpec table = latestWins(ITEMS);
        for (String key : List.of("PRIMARY KEY", "")) {
            rig.execute(
                    "DROP TABLE IF EXISTS items, freshet_tables",
                    "CREATE TABLE items (id INT " + key + ", name VARCHAR(20))");
            rig.startAt(urlOfUserWith(LEAST), table);
            rig.commit(Part.ofUpserts(table, named("a", ROWS).build()));
            createTriggers();

            rig.commit(Part.ofUpserts(table, named("b", ROWS + 10).build()));

            assertThat(firedTriggers()).containsExactly("INSERT|10", "UPDATE|" + ROWS);
        }
    }

    @Test
    void aTriggerThatIsAddedAfterRowsWereReplacedIsNoticed() {
        assumeTrue(setup.bulk, "only LOAD DATA replaces rows");
        rig.startAt(urlOfUserWith("ALL"), ITEMS);
        rig.commit(Part.ofInserts(ITEMS, named("a", ROWS).build()));
        rig.commit(Part.ofUpserts(ITEMS, named("b", ROWS).build()));
        createTriggers();
        Part updates = Part.ofUpserts(ITEMS, named("c", ROWS).build());

        assertFails(OUTAGE, () -> rig.commit(updates), "has just been altered");
        rig.commit(updates);

        assertThat(firedTriggers()).containsExactly("UPDATE|" + ROWS);
    }

    @Test
    void aTableWithNoUniqueKeyIsUpdatedInPlaceWithEveryDigit() {
        TableSpec table = appending(keyed("t", List.of("a", "b"), "a: int", "b: date", "x: double", "y: bytes"));
        rig.execute(
                "CREATE TABLE t (a INT, b DATE, x DOUBLE, y BLOB, note INT)",
                "INSERT INTO t (a, b, note) VALUES (1, NULL, 7), (NULL, '2026-02-03', 8), (2, NULL, 9)");
        rig.startAt(urlOfUserWith(LEAST), table);

        rig.commit(Part.ofUpserts(
                table,
                pack(table)
                        .add(1, null, 0.0012345678901234567, new byte[] {-1})
                        .add(null, LocalDate.of(2026, 2, 3), 1234567.890123456, null)
                        .add(3, null, 0.1, null)
                        .build()));

        assertThat(rig.rows("select a, x, hex(y), note from t order by a"))
                .containsExactly(
                        "<null>|1234567.890123456|<null>|8",
                        "1|0.0012345678901234567|FF|7",
                        "2|<null>|<null>|9",
                        "3|0.1|<null>|<null>");
    }

    /** A user with these privileges on the warehouse's schema, and none on any other. */
    private String urlOfUserWith(String privileges) {
        String user = rig.server.name() + privileges.length();
        rig.execute(
                "CREATE USER IF NOT EXISTS " + user,
                "GRANT " + privileges + " ON " + rig.server.name() + ".* TO " + user);
        return rig.url().replace("user=root", "user=" + user);
    }

    private void createChildren(String column) {
        hidden.execute(
                "CREATE TABLE children SELECT " + column + " FROM " + items,
                "ALTER TABLE children ADD FOREIGN KEY (" + column + ") REFERENCES " + items + " (" + column
                        + ") ON DELETE CASCADE ON UPDATE CASCADE");
    }

    private void createTriggers() {
        hidden.execute("DROP TABLE IF EXISTS fired", "CREATE TABLE fired (event VARCHAR(6))");
        for (String event : List.of("INSERT", "UPDATE", "DELETE")) {
            rig.execute("CREATE TRIGGER on_" + event + " AFTER " + event + " ON items FOR EACH ROW INSERT INTO "
                    + hidden.name() + ".fired VALUES ('" + event + "')");
        }
    }

    private List<String> firedTriggers() {
        return hidden.rows("SELECT event, count(*) FROM fired GROUP BY event ORDER BY event");
    }

    private static PackBuilder named(String prefix, int count) {
        PackBuilder rows = pack(ITEMS);
        IntStream.range(0, count).forEach(id -> rows.add(id, prefix + id));
        return rows;
    }
}
