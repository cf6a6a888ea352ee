package dev.freshet.connectors.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.connectors.mysql.cursor.BinlogCursor;
import dev.freshet.testing.Flavor;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class HaltsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            MYSQL   | ALTER TABLE t RENAME COLUMN v TO w | has no column "v" | ALTER TABLE t RENAME COLUMN w TO v
            MARIADB | RENAME TABLE t TO old              | has no table      | RENAME TABLE old TO t
            """)
    void whatIsGoneIsNamedAndCopiedOnceItIsBack(Flavor flavor, String removal, String finding, String mending) {
        try (SourceFixture source = withOneRow(flavor)) {
            try (var run = source.run()) {
                source.awaitCopies(run, 1);
                source.execute(removal);
                assertThat(run.failure()).hasMessageContainingAll("source t", finding);
            }
            source.execute(mending, "UPDATE t SET v = 2");
            try (var run = source.run()) {
                source.expect(run, "t", "1|2|a");
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            MYSQL   | CREATE TABLE u LIKE log; RENAME TABLE log TO old, u TO log                  | RENAME TABLE
            MYSQL   | SET binlog_transaction_compression = ON; INSERT INTO log VALUES (3, 3)      | compressed
            MARIADB | ALTER TABLE log MODIFY n DECIMAL(9, 0)                                      | "n" another type
            MARIADB | SET binlog_format = STATEMENT; INSERT INTO log VALUES (3, 3)                | binlog_format
            MARIADB | SET sql_log_bin = 0; ALTER TABLE log MODIFY n INT FIRST; SET sql_log_bin = 1; \
                      INSERT INTO log VALUES (3, 99); SET sql_log_bin = 0; ALTER TABLE log MODIFY spare INT FIRST, \
                      ADD other INT                                                               | not in the binlog
            """)
    void aSourceWithNoKeyStopsWhereAnotherWouldBeCopiedAgain(Flavor flavor, String statements, String finding) {
        try (SourceFixture source = new SourceFixture(flavor)) {
            source.execute("CREATE TABLE log (spare INT, n INT)", "INSERT INTO log VALUES (0, 1)");
            source.declare("log", "n: int");
            source.copy(1);
            source.execute(statements.split("; ", -1));
            assertThat(source.run().failure()).hasMessageContainingAll(finding, "no key", "--resnapshot log");
            try (var run = source.run("log")) {
                source.execute("INSERT INTO log (n) VALUES (4)");
                source.expect(run, "log", "1", "4");
            }
        }
    }

    @Test
    void aColumnThatTheBinlogHoldsInAFormThatIsNotReadIsNamed() {
        try (SourceFixture source = new SourceFixture(Flavor.MARIADB)) {
            source.execute("CREATE TABLE t (id INT PRIMARY KEY, note TEXT COMPRESSED)");
            source.declare("t", "id: int, note: text");
            assertThat(source.run().failure()).hasMessageContainingAll("\"note\"", "cannot be read");
        }
    }

    @ParameterizedTest
    @EnumSource(Flavor.class)
    void aPurgedBinlogIsNamedAtTheStart(Flavor flavor) {
        try (SourceFixture source = withOneRow(flavor)) {
            try (var run = source.run()) {
                source.awaitCopies(run, 1);
            }
            source.execute("UPDATE t SET id = 2");
            // A server keeps a file for as long as it believes that a replica reads it.
            await().atMost(Duration.ofMinutes(1))
                    .pollInterval(Duration.ofMillis(10))
                    .until(() -> {
                        String newest = source.database.rows("SHOW BINARY LOGS").stream()
                                .reduce("", (first, next) -> next);
                        source.execute(
                                "FLUSH BINARY LOGS", "PURGE BINARY LOGS TO '" + newest.split("\\|", -1)[0] + "'");
                        String file = BinlogCursor.parse(
                                        source.staging.cursors().get(0), "t")
                                .binlog()
                                .position()
                                .file();
                        return source.database.rows("SHOW BINARY LOGS").stream().noneMatch(log -> log.startsWith(file));
                    });
            assertThat(source.run().failure()).hasMessageContainingAll("purged", "--resnapshot t");
            assertMendedByANewCopy(source);
        }
    }

    @ParameterizedTest
    @EnumSource(Flavor.class)
    void wrongSettingsAreNamedTogether(Flavor flavor) {
        try (SourceFixture source = withOneRow(flavor)) {
            source.execute("SET GLOBAL binlog_format = MIXED, GLOBAL binlog_row_image = MINIMAL");
            try {
                assertThat(source.run().failure())
                        .hasMessageContainingAll(
                                "binlog_format is MIXED and must be ROW",
                                "binlog_row_image is MINIMAL and must be FULL");
            } finally {
                source.execute("SET GLOBAL binlog_format = ROW, GLOBAL binlog_row_image = FULL");
            }
        }
    }

    @Test
    void aMissingGrantOrColumnIsNamedAndNoPasswordIs() {
        try (SourceFixture source = new SourceFixture(Flavor.MYSQL)) {
            source.execute(
                    "CREATE TABLE t (id INT PRIMARY KEY, amuont INT)",
                    "CREATE USER reader IDENTIFIED BY 'hush-hush'",
                    "GRANT SELECT ON " + source.database.name() + ".* TO reader");
            source.declare("t", "", "amount: int", ", user: reader, password: hush-hush");
            assertThat(source.run().failure()).hasMessageContainingAll("no column \"amount\"", "amuont");
            source.execute("ALTER TABLE t RENAME COLUMN amuont TO amount", "GRANT REPLICATION CLIENT ON *.* TO reader");
            assertThat(source.run().failure())
                    .hasMessageContaining("REPLICATION SLAVE")
                    .hasMessageNotContaining("hush");
            source.execute("GRANT REPLICATION SLAVE ON *.* TO reader", "INSERT INTO t VALUES (1, 5)");
            try (var run = source.run()) {
                source.expect(run, "t", "5");
            }
        }
    }

    private static SourceFixture withOneRow(Flavor flavor) {
        SourceFixture source = new SourceFixture(flavor);
        source.execute(
                "CREATE TABLE t (id INT PRIMARY KEY, spare INT, v INT, size ENUM('a', 'b'))",
                "INSERT INTO t VALUES (1, 0, 1, 'a')");
        source.declare("t", "id: int, v: bigint, size: text");
        return source;
    }

    private static void assertMendedByANewCopy(SourceFixture source) {
        try (var run = source.run("t")) {
            source.awaitCopies(run, 2);
            assertThat(source.staging.table("t")).isEqualTo(source.database.rows("SELECT id, v, size FROM t"));
        }
    }
}
