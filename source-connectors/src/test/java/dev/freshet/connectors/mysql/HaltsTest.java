package dev.freshet.connectors.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.testing.Flavor;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class HaltsTest {
    @ParameterizedTest
    @EnumSource(Flavor.class)
    void changesThatDoNotMatterPassWhetherOrNotTheAgentRuns(Flavor flavor) {
        try (Source source = withOneRow(flavor)) {
            try (var run = source.run()) {
                source.awaitCopies(run, 1);
                source.execute(
                        "ALTER TABLE t ADD first INT FIRST, DROP spare, MODIFY v BIGINT, ADD INDEX v (v)",
                        "INSERT INTO t VALUES (7, 2, 5000000000, 'b')",
                        "CREATE TABLE u LIKE t",
                        "ALTER TABLE u DROP v",
                        "DROP TABLE u");
                source.expect(run, "t", "1|1|a", "2|5000000000|b");
            }
            source.execute(
                    "UPDATE t SET v = 2 WHERE id = 2",
                    "ALTER TABLE t DROP first, MODIFY size ENUM('a', 'b', 'c')",
                    "INSERT INTO t VALUES (3, 3, 'c')",
                    "FLUSH BINARY LOGS",
                    "ALTER TABLE t DROP INDEX v");
            try (var run = source.run()) {
                source.expect(run, "t", "1|1|a", "2|2|b", "3|3|c");
            }
        }
    }

    @ParameterizedTest
    @EnumSource(Flavor.class)
    void rowsBetweenTwoMovesOfAColumnAreNotReadByWhereItLiesNow(Flavor flavor) {
        try (Source source = withOneRow(flavor)) {
            try (var run = source.run()) {
                source.awaitCopies(run, 1);
            }
            source.execute(
                    "ALTER TABLE t MODIFY spare INT AFTER v",
                    "INSERT INTO t (id, spare, v, size) VALUES (2, 99, 2, 'a')",
                    "FLUSH BINARY LOGS",
                    "ALTER TABLE t MODIFY spare INT AFTER id");
            assertThat(source.run().failure()).hasMessageContainingAll("and again since", "--resnapshot t");
            assertThat(source.staging.history("t")).containsExactly("1|1|a");
            assertMendedByANewCopy(source);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            MYSQL   | ALTER TABLE t MODIFY size ENUM('b', 'a')                          | another type
            MYSQL   | /* migrate */ ALTER TABLE `t` DROP COLUMN v, ADD v INT DEFAULT 5  | was changed by
            MYSQL   | CREATE TABLE u LIKE t; RENAME TABLE t TO old, u TO t              | RENAME TABLE
            MYSQL   | SET binlog_row_image = MINIMAL; UPDATE t SET v = 9                | binlog_row_image
            MYSQL   | SET binlog_transaction_compression = ON; UPDATE t SET v = 9       | compressed
            MYSQL   | XA START 'x'; DELETE FROM t; XA END 'x'; XA PREPARE 'x'; XA ROLLBACK 'x' | XA transaction
            MARIADB | SET binlog_format = STATEMENT; UPDATE t SET v = 9                 | binlog_format
            MARIADB | XA START 'x'; DELETE FROM t; XA END 'x'; XA PREPARE 'x'; XA ROLLBACK 'x' | XA transaction
            MARIADB | ALTER TABLE t MODIFY v DECIMAL(9, 0)                              | another type
            """)
    void aChangeThatMattersHaltsUntilTheTableIsCopiedAgain(Flavor flavor, String statements, String finding) {
        try (Source source = withOneRow(flavor)) {
            try (var run = source.run()) {
                source.awaitCopies(run, 1);
                source.execute(statements.split("; ", -1));
                assertThat(run.failure()).hasMessageContainingAll(finding, "--resnapshot t");
            }
            assertThat(source.staging.history("t")).containsExactly("1|1|a");
            assertThat(source.run().failure()).hasMessageContaining("--resnapshot t");
            assertMendedByANewCopy(source);
        }
    }

    @ParameterizedTest
    @EnumSource(Flavor.class)
    void aPurgedBinlogIsNamedAtTheStart(Flavor flavor) {
        try (Source source = withOneRow(flavor)) {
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
        try (Source source = withOneRow(flavor)) {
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
        try (Source source = new Source(Flavor.MYSQL)) {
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

    private static Source withOneRow(Flavor flavor) {
        Source source = new Source(flavor);
        source.execute(
                "CREATE TABLE t (id INT PRIMARY KEY, spare INT, v INT, size ENUM('a', 'b'))",
                "INSERT INTO t VALUES (1, 0, 1, 'a')");
        source.declare("t", "id: int, v: bigint, size: text");
        return source;
    }

    private static void assertMendedByANewCopy(Source source) {
        try (var run = source.run("t")) {
            source.awaitCopies(run, 2);
            assertThat(source.staging.table("t")).isEqualTo(source.database.rows("SELECT id, v, size FROM t"));
        }
    }
}
