package dev.freshet.connectors.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.testing.Flavor;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Transactions whose events in the binlog are not simply their rows. The sources have no key, so none is copied again. */
class TransactionsTest {
    @ParameterizedTest
    @EnumSource(Flavor.class)
    void anXaTransactionArrivesWhenItCommitsWheneverItWasPrepared(Flavor flavor) throws SQLException {
        try (SourceFixture source = withLog(flavor);
                Connection early = source.database.connect();
                Statement first = early.createStatement();
                Connection late = source.database.connect();
                Statement second = late.createStatement()) {
            prepare(first, "x", 1);
            source.execute("FLUSH BINARY LOGS");
            try (var run = source.run()) {
                source.awaitCopies(run, 1);
                prepare(second, "y", 2);
                second.execute("XA ROLLBACK 'y'");
                prepare(second, "y", 3);
                first.execute("XA COMMIT 'x'");
                prepare(first, "x", 4);
                source.execute(
                        "XA START 'z'", "INSERT INTO log (n) VALUES (5)", "XA END 'z'", "XA COMMIT 'z' ONE PHASE");
                first.execute("XA COMMIT 'x'");
                source.expect(run, "log", "1", "5", "4");
            }
            second.execute("XA COMMIT 'y'");
            try (var run = source.run()) {
                source.expect(run, "log", "1", "5", "4", "3");
            }
            assertThat(source.staging.history("log")).containsExactly("1", "5", "4", "3");
        }
    }

    /** The larger rows are more than is held back, so some are sent before they are taken back. */
    @ParameterizedTest
    @ValueSource(ints = {1, 3_000_000})
    void rowsThatAreLoggedAndRolledBackNeverArrive(int bytes) {
        try (SourceFixture source = withLog(Flavor.MARIADB);
                var run = source.run()) {
            source.awaitCopies(run, 1);
            String insert = "INSERT INTO log VALUES (%d, REPEAT('x', " + bytes + "))";
            source.execute(
                    "BEGIN",
                    insert.formatted(-1),
                    "CREATE TEMPORARY TABLE scratch (n INT)",
                    "ROLLBACK",
                    "BEGIN",
                    insert.formatted(1),
                    "SAVEPOINT a",
                    insert.formatted(-2),
                    "DROP TEMPORARY TABLE scratch",
                    "ROLLBACK TO A",
                    insert.formatted(2),
                    "COMMIT");
            source.expect(run, "log", "1", "2");
            assertThat(source.staging.history("log")).containsExactly("1", "2");
        }
    }

    @ParameterizedTest
    @CsvSource({"MYSQL, false", "MARIADB, true"})
    void whatATriggerWritesUnderStatementFormatIsNotMissed(Flavor flavor, boolean dropped) {
        try (SourceFixture source = withLog(flavor)) {
            source.execute(
                    "CREATE TABLE totals (id INT PRIMARY KEY, n INT) SELECT 1 id, 0 n",
                    "CREATE TABLE other (n INT)",
                    "CREATE TRIGGER counts AFTER INSERT ON other FOR EACH ROW UPDATE totals SET n = n + 1");
            source.declare("totals", "id: int, n: int");
            source.copy(2);
            source.execute("SET binlog_format = STATEMENT", "INSERT INTO other VALUES (1)");
            source.execute(dropped ? "DROP TRIGGER counts" : "INSERT INTO log (n) VALUES (1)");
            try (var run = source.run()) {
                source.expect(run, "totals", "1|1");
            }
            assertThat(source.doubts()).singleElement().asString().contains("trigger");
            assertThat(source.staging.history("log")).isEqualTo(dropped ? List.of() : List.of("1"));
        }
    }

    /** A user who may only read cannot see whether there are triggers. */
    @ParameterizedTest
    @CsvSource({"MYSQL, InnoDB", "MARIADB, InnoDB", "MARIADB, MyISAM"})
    void aStatementStopsASourceWithNoKeyOnlyIfItHasAddedRowsToIt(Flavor flavor, String engine) {
        try (SourceFixture source = new SourceFixture(flavor)) {
            String user = source.database.name();
            source.execute(
                    "CREATE TABLE log (n INT) ENGINE = " + engine,
                    "CREATE TABLE other (n INT)",
                    "INSERT INTO log VALUES (1), (2)",
                    "CREATE USER " + user,
                    "GRANT SELECT ON " + user + ".* TO " + user,
                    "GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO " + user);
            source.declare("log", "", "n: int", source.database.url().replace("user=root", "user=" + user), "");
            source.copy(1);
            String[] unrelated = {"SET binlog_format = STATEMENT", "INSERT INTO other VALUES (9)"};
            source.execute("DELETE FROM log WHERE n = 1", "INSERT INTO log VALUES (3), (4)");
            source.execute(unrelated);
            try (var run = source.run()) {
                source.catchUp(run, "log");
                source.execute("TRUNCATE log", "INSERT INTO log VALUES (5)");
                source.execute(unrelated);
                source.catchUp(run, "log");
            }
            assertThat(source.staging.history("log")).containsExactly("1", "2", "3", "4", "5");

            source.execute("CREATE TRIGGER copies AFTER INSERT ON other FOR EACH ROW INSERT INTO log VALUES (6)");
            source.execute(unrelated);
            for (String suspect : List.of("INSERT INTO other", "the agent's last stop")) {
                try (var run = source.run()) {
                    assertThat(run.failure())
                            .hasMessageContainingAll("has 2 rows where the binlog accounts for 1", suspect);
                }
            }
        }
    }

    private static void prepare(Statement sql, String xid, int n) throws SQLException {
        sql.execute("XA START '" + xid + "'");
        sql.execute("INSERT INTO log (n) VALUES (" + n + ")");
        sql.execute("XA END '" + xid + "'");
        sql.execute("XA PREPARE '" + xid + "'");
    }

    private static SourceFixture withLog(Flavor flavor) {
        SourceFixture source = new SourceFixture(flavor);
        source.execute("CREATE TABLE log (n INT, pad LONGTEXT)");
        source.declare("log", "n: int");
        return source;
    }
}
