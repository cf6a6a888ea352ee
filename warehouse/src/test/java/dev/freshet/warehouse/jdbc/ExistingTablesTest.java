package dev.freshet.warehouse.jdbc;

import static dev.freshet.warehouse.WarehouseException.Kind.FATAL;
import static dev.freshet.warehouse.WarehouseException.Kind.HALT;
import static dev.freshet.warehouse.jdbc.Rig.appending;
import static dev.freshet.warehouse.jdbc.Rig.assertFails;
import static dev.freshet.warehouse.jdbc.Rig.filler;
import static dev.freshet.warehouse.jdbc.Rig.keyed;
import static dev.freshet.warehouse.jdbc.Rig.keys;
import static dev.freshet.warehouse.jdbc.Rig.pack;
import static dev.freshet.warehouse.jdbc.Rig.rejecting;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.testing.Flavor;
import dev.freshet.warehouse.Commit;
import dev.freshet.warehouse.Part;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Tables that somebody else made, with their own constraints. */
@ParameterizedClass
@EnumSource(Setup.class)
class ExistingTablesTest extends RigTest {
    private static final TableSpec SHARED = appending(ITEMS);
    private static final String FIRST_ROWS = "select id, name from items where id < 100 order by id";

    @Test
    void rowsThatFreshetDidNotWriteAreRefusedUnlessThePipelineSaysAppend() {
        rig.execute(
                "CREATE TABLE items (name VARCHAR(20), id BIGINT PRIMARY KEY)",
                "INSERT INTO items VALUES ('old', 1), ('old', 2)");

        assertFails(FATAL, () -> rig.start(ITEMS), "\"items\" holds rows", "existing: append");
        rig.start(SHARED);
        rig.commit(Part.ofInserts(SHARED, filler(SHARED, 100).add(1, "new").build()));

        assertThat(rig.rows(FIRST_ROWS)).containsExactly("1|new", "2|old");
    }

    @Test
    void aUniqueValueMovesFromOneRowToANewOneOrIsSwapped() {
        rig.execute("CREATE TABLE items (id INT PRIMARY KEY, name VARCHAR(20) UNIQUE)");
        rig.start(ITEMS);
        rig.commit(Part.ofInserts(ITEMS, pack(ITEMS).add(1, "K").build()));

        rig.commit(
                Part.ofUpserts(ITEMS, filler(ITEMS, 100).add(2, "K").add(1, "J").build()));
        assertThat(rig.rows(FIRST_ROWS)).containsExactly("1|J", "2|K");

        rig.commit(
                Part.ofUpserts(ITEMS, filler(ITEMS, 100).add(1, "K").add(2, "J").build()));
        assertThat(rig.rows(FIRST_ROWS)).containsExactly("1|K", "2|J");
    }

    @Test
    void aUniqueValueMovesWhileTheColumnsOfOthersStay() {
        rig.execute(
                "CREATE TABLE items (id INT PRIMARY KEY, name VARCHAR(20) UNIQUE, note INT DEFAULT 0)",
                "INSERT INTO items VALUES (1, 'K', 7), (3, 'L', 8)");
        rig.start(SHARED);

        rig.commit(Part.ofUpserts(
                SHARED, pack(SHARED).add(2, "K").add(1, "L").add(3, "M").build()));

        assertThat(rig.rows("select * from items order by id")).containsExactly("1|L|7", "2|K|0", "3|M|8");
    }

    @Test
    void aConflictOnASecondUniqueKeyHaltsUntilMendedAndTouchesNoOtherRow() {
        rig.execute(
                "CREATE TABLE items (id INT PRIMARY KEY, name VARCHAR(20) UNIQUE)",
                "INSERT INTO items VALUES (1, 'P9')");
        rig.start(SHARED);
        Part part = Part.ofUpserts(SHARED, filler(SHARED, 100).add(2, "P9").build());

        assertFails(HALT, () -> rig.commit(part), "\"items\" refuses the row {\"id\":2}", "P9", "on_refusal: reject");
        assertThat(rig.rows("select * from items")).containsExactly("1|P9");

        rig.execute("UPDATE items SET name = 'P8'");
        rig.commit(part);
        assertThat(rig.rows(FIRST_ROWS)).containsExactly("1|P8", "2|P9");
    }

    @Test
    void refusedRowsBecomeRejectsOnceAndTheRestLoad() {
        rig.execute("CREATE TABLE items (id SMALLINT PRIMARY KEY, name VARCHAR(20) NOT NULL CHECK (name <> 'bad'))");
        TableSpec table = rejecting(ITEMS);
        rig.start(table, SALES);
        rig.commit(Part.ofInserts(table, pack(table).add(1, "fine").build()));
        RowPack updates = filler(table, 100).add(1, "bad").build();
        RowPack inserts = filler(table, 200)
                .add(2, null)
                .add(3, "ok")
                .add(40_000, "too far")
                .build();
        Part[] parts = {sales(0), new Part("items", keys(table), updates, inserts), sales(100)};
        Commit commit = rig.next();

        assertThat(rig.commit(parts).refusedRows()).isEqualTo(3);
        assertThat(rig.warehouse.commit(commit, List.of(parts)).refusedRows()).isEqualTo(3);

        assertThat(rig.rows(FIRST_ROWS)).containsExactly("3|ok");
        assertThat(rig.rows("select (select count(*) from items), count(*) from sales"))
                .containsExactly("101|100");
        Result newest = new Result();
        rig.warehouse.newestRejects(newest);
        assertThat(newest.column("step")).containsExactly("items", "items", "items");
        assertThat(rig.rejects().column("row_data"))
                .containsExactly(
                        "{\"id\":1,\"name\":\"bad\"}",
                        "{\"id\":2,\"name\":null}",
                        "{\"id\":40000,\"name\":\"too far\"}");
    }

    @Test
    void aDuplicateKeyIsNeverSwallowed() {
        rig.start(ITEMS);
        rig.commit(Part.ofInserts(ITEMS, pack(ITEMS).add(1, "first").build()));

        assertFails(
                HALT,
                () -> rig.commit(Part.ofInserts(
                        ITEMS, filler(ITEMS, 100).add(1, "second").build())),
                "{\"id\":1}");

        assertThat(rig.rows("select * from items")).containsExactly("1|first");
        assertThat(rig.start(ITEMS).position()).isEqualTo(1);
    }

    @Test
    void anUpdateResetsNoOtherColumnAndSetsOffNoCascade() {
        String cascade = setup == Setup.DUCKDB ? "" : " ON DELETE CASCADE";
        TableSpec parents = appending(keyed("parents", List.of("id"), "id: int not null", "name: varchar(20)"));
        rig.execute(
                "CREATE TABLE items (id INT PRIMARY KEY, name VARCHAR(20), note INT DEFAULT 0)",
                "CREATE TABLE parents (id INT PRIMARY KEY, name VARCHAR(20))",
                "CREATE TABLE children (id INT, FOREIGN KEY (id) REFERENCES parents (id)" + cascade + ")",
                "INSERT INTO items VALUES (1, 'old', 7)",
                "INSERT INTO parents VALUES (1, 'old')",
                "INSERT INTO children VALUES (1)");
        rig.start(SHARED, parents);
        RowPack rows = filler(SHARED, 100).add(1, "new").build();

        rig.commit(Part.ofUpserts(SHARED, rows), Part.ofUpserts(parents, rows));

        assertThat(rig.rows(
                        "select i.name, note, p.name from items i join parents p using (id) join children using (id)"))
                .containsExactly("new|7|new");
    }

    @Test
    void theRowsOfATableThatRefersToItselfLoadInAnyOrder() {
        TableSpec staff = keyed("staff", List.of("id"), "id: int not null", "boss: int");
        rig.execute("CREATE TABLE staff (id INT PRIMARY KEY, boss INT, FOREIGN KEY (boss) REFERENCES staff (id))");
        rig.start(staff);

        rig.commit(Part.ofInserts(
                staff,
                pack(staff).add(3, 2).add(5, 4).add(1, null).add(4, 3).add(2, 1).build()));
        assertFails(
                HALT,
                () -> rig.commit(Part.ofInserts(staff, pack(staff).add(7, 99).build())),
                "{\"id\":7}");

        assertThat(rig.rows("select count(*) from staff")).containsExactly("5");
        if (setup != Setup.DUCKDB) {
            rig.commit(new Part(
                    "staff",
                    keys(staff, 1, 2, 3),
                    pack(staff).add(4, 6).build(),
                    pack(staff).add(6, null).build()));
            assertThat(rig.rows("select * from staff order by id")).containsExactly("4|6", "5|4", "6|<null>");
        }
    }

    @Test
    void aBranchThatMovesIsNotDeletedWithTheRowThatItLeaves() {
        assumeTrue(setup != Setup.DUCKDB, "DuckDB's foreign keys do not cascade");
        TableSpec staff = keyed("staff", List.of("id"), "id: int not null", "boss: int");
        rig.execute("CREATE TABLE staff (id INT PRIMARY KEY, boss INT,"
                + " FOREIGN KEY (boss) REFERENCES staff (id) ON DELETE CASCADE)");
        rig.start(staff);
        rig.commit(Part.ofInserts(
                staff, pack(staff).add(1, null).add(2, 1).add(3, 2).build()));

        rig.commit(new Part("staff", keys(staff, 1), pack(staff).add(2, null).build(), RowPack.empty(staff.schema())));

        assertThat(rig.rows("select * from staff order by id")).containsExactly("2|<null>", "3|2");
    }

    @Test
    void aTableWithNoKeyOfItsOwnStillHoldsOneRowForEachKeyNullIncluded() {
        TableSpec table = keyed("items", List.of("id"), "id: int", "name: varchar(20)");
        rig.execute("CREATE TABLE items (id INT, name VARCHAR(20))");
        rig.start(table);

        rig.commit(Part.ofUpserts(table, pack(table).add(null, "a").add(1, "a").build()));
        rig.commit(Part.ofUpserts(table, pack(table).add(null, "b").add(1, "b").build()));

        assertThat(rig.rows("select * from items")).containsExactlyInAnyOrder("<null>|b", "1|b");
    }

    @Test
    void aTableThatWouldChangeValuesIsRefusedAtTheStart() {
        TableSpec table = keyed("t", List.of("k"), "k: varchar(5) not null", "v: decimal(9,2)", "seen: timestamp");
        boolean duck = setup == Setup.DUCKDB;
        String key = duck
                ? "k VARCHAR"
                : "k VARCHAR(5) COLLATE " + (setup.flavor == Flavor.MYSQL ? "utf8mb4_0900_bin" : "utf8mb4_nopad_bin");
        String folding = duck ? "k VARCHAR COLLATE nocase" : "k VARCHAR(5) COLLATE utf8mb4_bin";
        Map.of(
                        key + ", v DECIMAL(9,1), seen DATETIME(6)", "would change values of decimal(9,2)",
                        key + ", v DOUBLE, seen DATETIME(6)", "would change values of decimal(9,2)",
                        key + ", v DECIMAL(9,2), seen DATETIME(3)", "would change values of timestamp",
                        key + ", v DECIMAL(9,2)", "has no column \"seen\"",
                        key + ", v DECIMAL(9,2), seen DATETIME(6), more INT NOT NULL", "\"more\" needs a value",
                        folding + ", v DECIMAL(9,2), seen DATETIME(6)", "key column \"k\"")
                .forEach((columns, complaint) -> {
                    rig.execute("DROP TABLE IF EXISTS t", "CREATE TABLE t (" + columns + ")");
                    assertFails(
                            FATAL,
                            () -> WarehouseSurvey.of(rig.settings(rig.url(), "shop", table))
                                    .requireFit(),
                            complaint);
                });
        assertFails(FATAL, () -> rig.start(table), "\"t\" does not fit the pipeline");
    }

    @Test
    void aRenamedColumnHaltsTheGroupUntilItIsRenamedBack() {
        assumeTrue(setup != Setup.DUCKDB, "nobody else can open a DuckDB file that is in use");
        rig.start(rejecting(SALES));
        rig.commit(sales(0));

        rig.execute("ALTER TABLE sales RENAME COLUMN note TO remark");
        assertFails(HALT, () -> rig.commit(sales(100)), "\"sales\"", "note");
        assertFails(HALT, () -> rig.commit(sales(100)), "has no column \"note\"", "give it back its name");
        rig.execute("ALTER TABLE sales RENAME COLUMN remark TO note");
        rig.commit(sales(100));

        assertThat(rig.rows("select count(*), count(distinct id) from sales")).containsExactly("100|100");
        assertThat(rig.rejects().lines()).isEmpty();
    }
}
