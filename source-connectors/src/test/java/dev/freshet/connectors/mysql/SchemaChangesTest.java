package dev.freshet.connectors.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.testing.Flavor;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SchemaChangesTest {
    private static final String LOG_OFF = "SET sql_log_bin = 0";
    private static final String LOG_ON = "SET sql_log_bin = 1";

    @ParameterizedTest
    @EnumSource(Flavor.class)
    void changesThatKeepTheValuesNeedNoCopyWhetherOrNotTheAgentRuns(Flavor flavor) {
        try (SourceFixture source = new SourceFixture(flavor)) {
            source.execute(
                    "CREATE TABLE t (id INT PRIMARY KEY, spare INT, v INT, size ENUM('a', 'b'))",
                    "INSERT INTO t VALUES (1, 0, 1, 'a')");
            source.declare("t", "id: int, v: bigint, size: text");
            source.declare("log", "", "id: int, v: bigint, size: text", ", table: t");
            try (var run = source.run()) {
                source.awaitCopies(run, 2);
                source.execute(
                        "ALTER TABLE t ADD first INT FIRST, DROP spare, MODIFY v BIGINT, ADD INDEX v (v)",
                        "INSERT INTO t VALUES (7, 2, 5000000000, 'b')",
                        "CREATE TABLE u LIKE t",
                        "ALTER TABLE u DROP v",
                        "DROP TABLE u");
                source.expect(run, "log", "1|1|a", "2|5000000000|b");
            }
            source.execute(
                    "/*M! SET binlog_alter_two_phase = ON */",
                    "INSERT INTO t VALUES (7, 3, 3, 'a')",
                    "ALTER TABLE t DROP first, MODIFY size ENUM('a', 'b', 'c')",
                    "INSERT INTO t VALUES (4, 4, 'c')",
                    "FLUSH BINARY LOGS",
                    "ALTER TABLE t ADD (x INT, y INT), ADD `after` INT COMMENT 'first, AFTER v' AFTER id",
                    "INSERT INTO t (id, `after`, v, size) VALUES (5, 99, 5, 'a')",
                    "ALTER TABLE t RENAME COLUMN x TO z, ADD w INT AFTER `after`",
                    "DROP INDEX v ON t",
                    "OPTIMIZE TABLE t");
            try (var run = source.run()) {
                source.catchUp(run, "t", "log");
            }
            assertThat(source.doubts()).isEmpty();
            assertThat(source.staging.history("t"))
                    .containsExactly("1|1|a", "2|5000000000|b", "3|3|a", "4|4|c", "5|5|a")
                    .isEqualTo(source.staging.history("log"));
        }
    }

    @ParameterizedTest
    @EnumSource(Flavor.class)
    void rowsBetweenTwoMovesOfAColumnAreReadByWhereItLayThen(Flavor flavor) {
        try (SourceFixture source = withOrders(flavor)) {
            source.declare("log", "", "id: int, qty: int, price: int", ", table: t");
            source.copy(2);
            source.execute(
                    "ALTER TABLE t MODIFY qty INT AFTER price",
                    "INSERT INTO t (id, qty, price) VALUES (2, 3, 500)",
                    "ALTER TABLE t MODIFY qty INT AFTER id");
            try (var run = source.run()) {
                source.catchUp(run, "t", "log");
            }
            assertThat(source.staging.history("log")).containsExactly("1|1|100", "2|3|500");
            assertThat(source.staging.history("t")).containsOnly("1|1|100", "2|3|500");
        }
    }

    @ParameterizedTest
    @EnumSource(Flavor.class)
    void commentsAndQuotesHideNoStatement(Flavor flavor) {
        try (SourceFixture source = withOrders(flavor);
                var run = source.run()) {
            source.awaitCopies(run, 1);
            source.execute("--\nALTER TABLE t ADD shop INT AFTER id", "INSERT INTO t VALUES (2, 77, 3, 500)");
            source.expect(run, "t", "1|1|100", "2|3|500");
            source.execute("-- it's\n--\nTRUNCATE t");
            source.expect(run, "t");
            source.execute(
                    "SET sql_mode = 'NO_BACKSLASH_ESCAPES,ANSI_QUOTES'",
                    "#'\n/*!50100 ALTER TABLE \"t\" COMMENT 'c:\\', */ /* ` */ ADD till INT COMMENT '' FIRST",
                    "INSERT INTO t VALUES (88, 3, 77, 4, 600)");
            source.expect(run, "t", "3|4|600");
            assertThat(source.doubts()).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            MYSQL   | ADD shop INT AFTER id          |
            MARIADB | ADD shop INT AFTER id          | DROP shop
            MYSQL   | MODIFY qty INT AFTER price     | MODIFY qty INT AFTER id
            MARIADB | MODIFY qty INT AFTER price     |
            MYSQL   | DROP price, ADD price INT DEFAULT 5 |
            """)
    void anAlterThatIsNotLoggedShiftsNoRow(Flavor flavor, String change, String undoing) {
        try (SourceFixture source = withOrders(flavor)) {
            try (var run = source.run()) {
                source.awaitCopies(run, 1);
                source.execute("INSERT INTO t VALUES (2, 2, 200)");
                source.expect(run, "t", "1|1|100", "2|2|200");
            }
            source.execute(
                    LOG_OFF, "ALTER TABLE t " + change, LOG_ON, "INSERT INTO t (id, qty, price) VALUES (3, 3, 500)");
            if (undoing != null) {
                source.execute(LOG_OFF, "ALTER TABLE t " + undoing);
            }
            try (var run = source.run()) {
                source.catchUp(run, "t");
            }
            assertThat(source.staging.table("t")).isEqualTo(source.database.rows("SELECT id, qty, price FROM t"));
            assertThat(source.staging.history("t"))
                    .filteredOn(row -> row.startsWith("3"))
                    .containsOnly("3|3|500");
        }
    }

    @ParameterizedTest
    @EnumSource(Flavor.class)
    void anUnloggedNewColumnCostsASourceWithNoKeyNothing(Flavor flavor) {
        try (SourceFixture source = withOrders(flavor)) {
            source.declare("log", "", "id: int, qty: int, price: int", ", table: t");
            try (var run = source.run()) {
                source.awaitCopies(run, 2);
                source.execute(
                        LOG_OFF, "ALTER TABLE t ADD shop INT AFTER id", LOG_ON, "INSERT INTO t VALUES (2, 77, 3, 500)");
                source.catchUp(run, "t", "log");
            }
            assertThat(source.staging.history("log")).containsExactly("1|1|100", "2|3|500");
            assertThat(source.staging.history("t")).containsOnly("1|1|100", "2|3|500");
        }
    }

    @Test
    void anUnloggedAlterOfATableThatNobodyWritesIsFound() {
        try (SourceFixture source = withOrders(Flavor.MARIADB);
                var run = source.run()) {
            source.awaitCopies(run, 1);
            source.execute(LOG_OFF, "ALTER TABLE t DROP qty, ADD qty INT DEFAULT 7");
            source.expect(run, "t", "1|7|100");
        }
    }

    @ParameterizedTest
    @EnumSource(Flavor.class)
    void theBinlogsOwnNamesPlaceColumnsThatNothingElseCould(Flavor flavor) {
        try (SourceFixture source = withOrders(flavor)) {
            source.undeclare();
            source.declare("log", "", "id: int, qty: int, price: int", ", table: t");
            source.copy(1);
            source.execute("SET GLOBAL binlog_row_metadata = FULL");
            try {
                for (String place : List.of("FIRST", "AFTER price")) {
                    source.execute(
                            LOG_OFF,
                            "ALTER TABLE t MODIFY qty INT " + place,
                            LOG_ON,
                            "INSERT INTO t (id, qty, price) SELECT MAX(id) + 1, 7, 500 FROM t");
                }
            } finally {
                source.execute("SET GLOBAL binlog_row_metadata = DEFAULT");
            }
            try (var run = source.run()) {
                source.expect(run, "log", "1|1|100", "2|7|500", "3|7|500");
            }
        }
    }

    @Test
    void anAlterThatIsLoggedLongBeforeItCommitsIsWaitedFor() {
        try (SourceFixture source = withOrders(Flavor.MARIADB)) {
            source.declare("log", "", "id: int, qty: int, price: int", ", table: t");
            try (var run = source.run()) {
                source.awaitCopies(run, 2);
                // No replica answers, so the first commit waits for the whole timeout.
                source.execute("SET GLOBAL rpl_semi_sync_master_timeout = 500, GLOBAL rpl_semi_sync_master_wait_point"
                        + " = AFTER_SYNC, GLOBAL rpl_semi_sync_master_enabled = ON");
                try {
                    source.execute("ALTER TABLE t ADD shop INT AFTER id", "INSERT INTO t VALUES (2, 77, 3, 500)");
                } finally {
                    source.execute("SET GLOBAL rpl_semi_sync_master_enabled = OFF");
                }
                source.expect(run, "log", "1|1|100", "2|3|500");
            }
            assertThat(source.staging.history("t")).containsExactly("1|1|100", "2|3|500");
        }
    }

    @Test
    void anAlterThatIsLoggedButNotCommittedAtTheStartIsWaitedFor() {
        try (SourceFixture source = withOrders(Flavor.MYSQL)) {
            List<String> before = source.database.rows("SHOW BINARY LOG STATUS");
            source.execute("SET GLOBAL binlog_group_commit_sync_delay = 700000");
            CompletableFuture<Void> altering = CompletableFuture.runAsync(() -> source.execute(
                    "ALTER TABLE t MODIFY qty INT AFTER price", "SET GLOBAL binlog_group_commit_sync_delay = 0"));
            await().pollInterval(Duration.ofMillis(5))
                    .until(() -> !source.database.rows("SHOW BINARY LOG STATUS").equals(before));
            try (var run = source.run()) {
                source.awaitCopies(run, 1);
                altering.join();
                source.execute("INSERT INTO t (id, qty, price) VALUES (2, 3, 500)");
                source.expect(run, "t", "1|1|100", "2|3|500");
            }
            assertThat(source.doubts()).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            MYSQL   | ALTER TABLE t MODIFY twice INT AS (n * 3) STORED
            MARIADB | ALTER TABLE t MODIFY twice INT AS (n * 3) STORED
            MYSQL   | ALTER TABLE t MODIFY n DECIMAL(5, 0)
            MYSQL   | SET sql_mode = ''; ALTER TABLE t MODIFY name VARCHAR(3)
            MARIADB | SET sql_mode = ''; ALTER TABLE t MODIFY name VARCHAR(3); ALTER TABLE t MODIFY name VARCHAR(9)
            MARIADB | SET sql_mode = ''; ALTER TABLE t MODIFY name VARCHAR(9) NOT NULL
            MARIADB | ALTER TABLE t MODIFY name CHAR(9)
            MYSQL   | ALTER TABLE t DROP COLUMN name, ADD name VARCHAR(9) DEFAULT 'new' AFTER id
            MYSQL   | ALTER TABLE t DROP PARTITION low
            MYSQL   | CREATE TABLE u LIKE t; INSERT INTO u (id) VALUES (5); RENAME TABLE t TO old, u TO t
            MARIADB | CREATE TABLE u LIKE t; INSERT INTO u (id) VALUES (5); DROP TABLE t; ALTER TABLE u RENAME TO t
            MARIADB | ALTER TABLE t CONVERT PARTITION low TO TABLE old
            MARIADB | CREATE TABLE u LIKE t; ALTER TABLE u REMOVE PARTITIONING; INSERT INTO u (id) VALUES (25); \
                      ALTER TABLE t CONVERT TABLE u TO PARTITION top VALUES LESS THAN (30)
            MYSQL   | SET binlog_row_image = MINIMAL; UPDATE t SET name = 'new'
            MYSQL   | SET binlog_transaction_compression = ON; UPDATE t SET name = 'new'
            MARIADB | SET binlog_format = STATEMENT; UPDATE t SET name = 'new'
            """)
    void whatChangesRowsWithNoEventForThemHasTheTableCopiedAgain(Flavor flavor, String statements) {
        try (SourceFixture source = new SourceFixture(flavor)) {
            source.execute(
                    "CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(9), n DECIMAL(5, 1), twice INT AS (n * 2) STORED)"
                            + " PARTITION BY RANGE (id) (PARTITION low VALUES LESS THAN (10),"
                            + " PARTITION high VALUES LESS THAN (20))",
                    "INSERT INTO t (id, name, n) VALUES (1, 'Amelia ', 1.5), (11, NULL, 2)");
            source.declare("t", "id: int, name: text, twice: int");
            String query = "SELECT id, COALESCE(name, 'NULL'), COALESCE(twice, 'NULL') FROM t";
            List<String> before = source.database.rows(query);
            try (var run = source.run()) {
                source.awaitCopies(run, 1);
                source.execute(statements.split("; ", -1));
                List<String> after = source.database.rows(query);
                assertThat(after).isNotEqualTo(before);
                source.expect(run, "t", after.toArray(String[]::new));
            }
        }
    }

    @Test
    void aSourceThatHasGainedAColumnIsCopiedAgain() {
        try (SourceFixture source = withOrders(Flavor.MARIADB)) {
            source.undeclare();
            source.declare("t", "id: int, qty: int");
            source.declare("log", "", "id: int, qty: int", ", table: t");
            source.copy(2);
            source.execute(
                    "INSERT INTO t VALUES (2, 2, 200)",
                    "ALTER TABLE t ADD shop INT DEFAULT 7 AFTER id",
                    "INSERT INTO t VALUES (3, 8, 3, 300)");
            source.undeclare();
            source.declare("t", "id: int, qty: int, shop: int");
            source.declare("log", "", "id: int, qty: int, shop: int", ", table: t");
            try (var run = source.run()) {
                source.expect(run, "t", "1|1|7", "2|2|7", "3|3|8");
            }
            assertThat(source.staging.history("log")).containsExactly("1|1", "2|2|NULL", "3|3|8");
            assertThat(source.staging.notices()).anyMatch(notice -> notice.matches("log: .*rebuild.*"));
        }
    }

    static SourceFixture withOrders(Flavor flavor) {
        SourceFixture source = new SourceFixture(flavor);
        source.execute("CREATE TABLE t (id INT PRIMARY KEY, qty INT, price INT)", "INSERT INTO t VALUES (1, 1, 100)");
        source.declare("t", "id: int, qty: int, price: int");
        return source;
    }
}
