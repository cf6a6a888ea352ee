package dev.freshet.warehouse.jdbc;

import static dev.freshet.warehouse.WarehouseException.Kind.HALT;
import static dev.freshet.warehouse.jdbc.Rig.appending;
import static dev.freshet.warehouse.jdbc.Rig.assertFails;
import static dev.freshet.warehouse.jdbc.Rig.filler;
import static dev.freshet.warehouse.jdbc.Rig.keyed;
import static dev.freshet.warehouse.jdbc.Rig.keys;
import static dev.freshet.warehouse.jdbc.Rig.pack;
import static dev.freshet.warehouse.jdbc.Rig.rejecting;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.testing.Flavor;
import dev.freshet.warehouse.Part;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** A commit loads if its result fits the table's unique keys, in whatever order the values move between rows. */
@ParameterizedClass
@EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "MARIADB_INSERT")
class UniqueValuesTest extends RigTest {
    private static final TableSpec ORDERS = keyed("orders", List.of("id"), "id: int not null", "item: int");
    private static final String FIRST_ROWS = "select * from items where id < 100 order by id";
    private static final String ONLY_SERVERS = "DuckDB cannot change the unique values of a row that is referred to";

    @Test
    void aNewParentTakesTheValueOfOneThatTheSameCommitDeletes() {
        startWithOrders("name VARCHAR(20) NOT NULL UNIQUE CHECK (name LIKE '%@%' OR name LIKE 'v%')", "");
        rig.commit(Part.ofInserts(ITEMS, pack(ITEMS).add(1, "ann@example.com").build()));

        rig.commit(
                Part.ofInserts(ORDERS, pack(ORDERS).add(7, 2).build()),
                replacing(1, filler(ITEMS, 100).add(2, "ann@example.com")));

        assertThat(rig.rows(FIRST_ROWS)).containsExactly("2|ann@example.com");
        assertThat(rig.rows("select * from orders")).containsExactly("7|2");
    }

    @Test
    void theDeletedParentsChildrenMoveToTheNewOneOrGoWithIt() {
        assumeTrue(setup != Setup.DUCKDB, ONLY_SERVERS);
        startWithOrders("name VARCHAR(20) NOT NULL UNIQUE", " ON DELETE CASCADE");
        rig.commit(
                Part.ofInserts(ITEMS, pack(ITEMS).add(1, "twenty characters...").build()),
                Part.ofInserts(
                        ORDERS, pack(ORDERS).add(7, 1).add(8, 1).add(9, 1).build()));
        rig.execute(
                "CREATE TABLE notes (id INT, FOREIGN KEY (id) REFERENCES orders (id) ON DELETE CASCADE)",
                "INSERT INTO notes VALUES (7), (8)");

        rig.commit(
                replacing(1, pack(ITEMS).add(2, "twenty characters...")),
                new Part("orders", keys(ORDERS, 8), pack(ORDERS).add(7, 2).build(), RowPack.empty(ORDERS.schema())));

        assertThat(rig.rows(FIRST_ROWS)).containsExactly("2|twenty characters...");
        assertThat(rig.rows("select * from orders")).containsExactly("7|2");
        assertThat(rig.rows("select * from notes")).containsExactly("7");
    }

    @Test
    void rowsSwapValuesAcrossPartsAndKeepTheColumnsOfOthers() {
        rig.execute(
                "CREATE TABLE items (id INT PRIMARY KEY, name VARCHAR(20) NOT NULL UNIQUE, note INT DEFAULT 0)",
                "INSERT INTO items VALUES (1, 'K', 7), (2, 'L', 8), (3, 'M', 9)");
        rig.start(appending(ITEMS));

        rig.commit(
                Part.ofUpserts(ITEMS, filler(ITEMS, 100).add(1, "L").add(4, "M").build()),
                Part.ofUpserts(ITEMS, pack(ITEMS).add(2, "K").build()),
                Part.ofDeletes(ITEMS, keys(ITEMS, 3)));

        assertThat(rig.rows(FIRST_ROWS)).containsExactly("1|L|7", "2|K|8", "4|M|0");
    }

    @Test
    void aRowThatWaitsIsSupersededByALaterChangeOfItsKey() {
        rig.execute("CREATE TABLE items (id INT PRIMARY KEY, name VARCHAR(20) UNIQUE)");
        rig.start(ITEMS);
        rig.commit(Part.ofInserts(ITEMS, pack(ITEMS).add(1, "K").add(2, "L").build()));

        rig.commit(
                Part.ofInserts(ITEMS, pack(ITEMS).add(3, "K").add(4, "L").build()),
                new Part(
                        "items", keys(ITEMS, 1, 2, 3), pack(ITEMS).add(4, "M").build(), RowPack.empty(ITEMS.schema())));

        assertThat(rig.rows(FIRST_ROWS)).containsExactly("4|M");
    }

    @Test
    void thousandsOfRowsAreShuffledUnderUniqueKeysOfEveryType() {
        TableSpec table = keyed("t", List.of("id"), "id: int not null", "place: int", "day: date", "code: varchar(9)");
        rig.execute("CREATE TABLE t (id INT PRIMARY KEY, place SMALLINT NOT NULL UNIQUE, day DATE NOT NULL UNIQUE,"
                + " code VARCHAR(9) NOT NULL, shop INT DEFAULT 1, UNIQUE (shop, code))");
        rig.start(table);
        List<Integer> places = new ArrayList<>(IntStream.range(0, 2_500).boxed().toList());

        for (int round = 0; round < 2; round++) {
            Collections.shuffle(places, new Random(round));
            PackBuilder rows = pack(table);
            for (int id = 0; id < places.size(); id++) {
                int place = places.get(id);
                rows.add(id, place, LocalDate.ofEpochDay(place), "c" + place);
            }
            rig.commit(Part.ofUpserts(table, rows.build()));
        }

        assertThat(rig.rows("select place, day, code from t order by id"))
                .isEqualTo(places.stream()
                        .map(place -> place + "|" + LocalDate.ofEpochDay(place) + "|c" + place)
                        .toList());
    }

    @Test
    void valuesAreSwappedUnderAnyKindOfUniqueKey() {
        assumeTrue(setup.flavor != null && setup.bulk, "these keys are the servers', and two rows take one write path");
        rig.execute("CREATE TABLE names (name VARCHAR(20) PRIMARY KEY)", "INSERT INTO names VALUES ('K'), ('L')");
        List<String> definitions = new ArrayList<>(List.of(
                "id INT PRIMARY KEY, name VARCHAR(20) NOT NULL, note INT, UNIQUE (name(1))",
                "id INT PRIMARY KEY, name VARCHAR(20) NOT NULL, note INT, low VARCHAR(20) AS (lower(name)), UNIQUE (low)",
                "id INT PRIMARY KEY, name VARCHAR(20) NOT NULL UNIQUE, note INT, FOREIGN KEY (name) REFERENCES names (name)",
                "id INT PRIMARY KEY, name VARCHAR(20) UNIQUE CHECK (name IN ('K', 'L')), note INT",
                "id INT PRIMARY KEY, name VARCHAR(20) NOT NULL UNIQUE CHECK (name IN ('K', 'L'))",
                "id INT NOT NULL UNIQUE, name VARCHAR(20) PRIMARY KEY, note INT",
                "id INT, name VARCHAR(20) NOT NULL UNIQUE, note INT"));
        if (setup.flavor == Flavor.MYSQL) {
            definitions.add("id INT PRIMARY KEY, name VARCHAR(20) NOT NULL, note INT, UNIQUE ((lower(name)))");
        }
        for (String columns : definitions) {
            rig.execute(
                    "DROP TABLE IF EXISTS items",
                    "CREATE TABLE items (" + columns + ")",
                    "INSERT INTO items (id, name) VALUES (1, 'K'), (2, 'L')");
            rig.start(appending(ITEMS));

            Part swap =
                    Part.ofUpserts(ITEMS, pack(ITEMS).add(1, "L").add(2, "K").build());
            assertThatCode(() -> rig.commit(swap)).as(columns).doesNotThrowAnyException();

            assertThat(rig.rows("select id, name from items order by id"))
                    .as(columns)
                    .containsExactly("1|L", "2|K");
        }
    }

    @Test
    void rowsThatPointAtASwappedValueFollowTheirOwnParentOrForbidTheSwap() {
        assumeTrue(setup != Setup.DUCKDB, ONLY_SERVERS);
        rig.execute(
                "CREATE TABLE items (id INT PRIMARY KEY, name VARCHAR(20) UNIQUE)",
                "CREATE TABLE labels (id INT, name VARCHAR(20), FOREIGN KEY (name) REFERENCES items (name) ON UPDATE CASCADE)",
                "CREATE TABLE fixed (name VARCHAR(20), FOREIGN KEY (name) REFERENCES items (name))",
                "INSERT INTO items VALUES (1, 'K'), (2, 'L')",
                "INSERT INTO labels SELECT * FROM items",
                "INSERT INTO fixed VALUES ('K')");
        rig.start(appending(ITEMS));
        Part swap = Part.ofUpserts(ITEMS, pack(ITEMS).add(1, "L").add(2, "K").build());

        assertFails(HALT, () -> rig.commit(swap), "foreign key");
        rig.execute("DELETE FROM fixed");
        rig.commit(swap);

        assertThat(rig.rows("select * from labels order by id")).containsExactly("1|L", "2|K");
    }

    @Test
    void aRowThatIsRefusedAfterAllKeepsItsOwnValueAndNoStandIn() {
        rig.execute(
                "CREATE TABLE items (id INT PRIMARY KEY, name VARCHAR(20) NOT NULL UNIQUE, note INT DEFAULT 0)",
                "INSERT INTO items (id, name) VALUES (1, 'K'), (2, 'L'), (3, 'M'), (4, 'N')");
        rig.start(rejecting(appending(ITEMS)));

        rig.commit(Part.ofUpserts(
                ITEMS, pack(ITEMS).add(1, "L").add(2, "K").add(3, "N").build()));

        assertThat(rig.rows(FIRST_ROWS)).containsExactly("1|L|0", "2|K|0", "3|M|0", "4|N|0");
        assertThat(rig.rejects().column("row_data")).containsExactly("{\"id\":3,\"name\":\"N\"}");
    }

    @Test
    void aParentThatCannotBeDeletedKeepsItsValue() {
        rig.execute(
                "CREATE TABLE items (id INT PRIMARY KEY, name VARCHAR(20) NOT NULL UNIQUE)",
                "CREATE TABLE orders (id INT PRIMARY KEY, item INT, FOREIGN KEY (item) REFERENCES items (id))");
        rig.start(rejecting(ITEMS), ORDERS);
        rig.commit(
                Part.ofInserts(ITEMS, pack(ITEMS).add(1, "K").build()),
                Part.ofInserts(ORDERS, pack(ORDERS).add(7, 1).build()));

        rig.commit(replacing(1, pack(ITEMS).add(2, "K")));

        assertThat(rig.rows(FIRST_ROWS)).containsExactly("1|K");
        assertThat(rig.rejects().column("row_data"))
                .containsExactlyInAnyOrder("{\"id\":1}", "{\"id\":2,\"name\":\"K\"}");
    }

    @Test
    void aParentWithChildrenIsUpdatedWhileItsUniqueValueStays() {
        TableSpec table = appending(keyed("t", List.of("id"), "id: int not null", "name: varchar(20)", "n: int"));
        rig.execute(
                "CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(20) UNIQUE, n INT)",
                "CREATE TABLE children (id INT, FOREIGN KEY (id) REFERENCES t (id))",
                "INSERT INTO t VALUES (1, 'K', 0), (2, 'L', 0)",
                "INSERT INTO children VALUES (1)");
        rig.start(table);

        rig.commit(
                Part.ofUpserts(table, pack(table).add(1, "K", 5).add(2, "M", 6).build()));

        assertThat(rig.rows("select * from t order by id")).containsExactly("1|K|5", "2|M|6");
    }

    private void startWithOrders(String nameColumn, String action) {
        rig.execute(
                "CREATE TABLE items (id INT PRIMARY KEY, " + nameColumn + ")",
                "CREATE TABLE orders (id INT PRIMARY KEY, item INT, FOREIGN KEY (item) REFERENCES items (id)" + action
                        + ")");
        rig.start(ITEMS, ORDERS);
    }

    private static Part replacing(int deletedId, PackBuilder inserts) {
        return new Part("items", keys(ITEMS, deletedId), RowPack.empty(ITEMS.schema()), inserts.build());
    }
}
