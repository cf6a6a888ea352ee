package dev.freshet.connectors.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.freshet.testing.Flavor;
import dev.freshet.testing.ServerProcess;
import dev.freshet.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables whose rows in the binlog have columns that the catalog does not show, or whose names are easily misread. */
class UnusualTablesTest {
    @ParameterizedTest
    @EnumSource(Flavor.class)
    void columnsThatTheUserMayNotSeeKeepTheirPlaces(Flavor flavor) {
        try (SourceFixture source = new SourceFixture(flavor)) {
            source.execute(
                    "CREATE TABLE staff (id INT PRIMARY KEY, ssn TEXT, name TEXT, pay TEXT)",
                    "CREATE USER clerk",
                    "GRANT SELECT (id, name) ON staff TO clerk",
                    "GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO clerk");
            source.declare("staff", "key: [id], ", "id: int, name: text", ", user: clerk");
            try (var run = source.run()) {
                source.awaitCopies(run, 1);
                source.execute("INSERT INTO staff VALUES (1, 'secret', 'Ann', 'secret')");
                source.expect(run, "staff", "1|Ann");
                assertThat(source.doubts()).isEmpty();
                source.execute(
                        "ALTER TABLE staff MODIFY pay TEXT AFTER ssn",
                        "INSERT INTO staff VALUES (2, 'secret', 'secret', 'Bo')");
                source.expect(run, "staff", "1|Ann", "2|Bo");
            }
            assertThat(source.staging.history("staff")).containsOnly("1|Ann", "2|Bo");
        }
    }

    @Test
    void aGeneratedKeyThatIsHiddenFromTheCatalogKeepsItsPlace() {
        try (SourceFixture source = new SourceFixture(Flavor.MYSQL)) {
            source.execute(
                    "SET sql_generate_invisible_primary_key = ON",
                    "CREATE TABLE staff (ssn BIGINT, badge BIGINT, INDEX ((ssn + badge)))",
                    "SET GLOBAL show_gipk_in_create_table_and_information_schema = OFF");
            source.declare("staff", "badge: bigint");
            try (var run = source.run()) {
                source.awaitCopies(run, 1);
                source.execute("INSERT INTO staff VALUES (123456789, 7)");
                source.expect(run, "staff", "7");
            } finally {
                source.execute("SET GLOBAL show_gipk_in_create_table_and_information_schema = ON");
            }
        }
    }

    /** The server takes its folder to ignore case if it finds its probe file under the name in upper case. */
    @Test
    void aTableKeepsItsCaseInTheCatalogAndLosesItInTheBinlog() throws IOException {
        assumeTrue(ServerProcess.isInstalled(Flavor.MARIADB), "this test needs a MariaDB from the PATH");
        try (ServerProcess process =
                ServerProcess.start(Flavor.MARIADB, "--log-bin", "--binlog-format=ROW", "--lower-case-table-names=2")) {
            TestDatabase server = new TestDatabase(process.server(), "");
            Path data = Path.of(server.rows("SELECT @@datadir").get(0));
            boolean pretends = !server.rows("SELECT @@lower_case_table_names").equals(List.of("2"));
            if (pretends) {
                Files.createDirectory(
                        data.resolve(server.rows("SELECT @@hostname").get(0).split("\\.", -1)[0] + ".LOWER-TEST"));
                process.restart();
            }
            assertThat(server.rows("SELECT @@lower_case_table_names")).containsExactly("2");
            SourceFixture source = new SourceFixture(process.server());
            source.execute("CREATE TABLE Orders (id INT PRIMARY KEY)");
            if (pretends) {
                Files.createSymbolicLink(
                        data.resolve(source.database.name()).resolve("orders.frm"), Path.of("Orders.frm"));
            }
            source.declare("t", "key: [id], ", "id: int", ", table: Orders");
            try (var run = source.run()) {
                source.awaitCopies(run, 1);
                source.execute("INSERT INTO Orders VALUES (1)", "INSERT INTO orders VALUES (2)");
                source.expect(run, "t", "1", "2");
            }
            assertThat(source.staging.notices()).anyMatch(notice -> notice.endsWith(".Orders"));
            assertThat(source.doubts()).isEmpty();
        }
    }

    @Test
    void aLongUniqueKeyAndAColumnNamedKeyCostNothing() {
        try (SourceFixture source = new SourceFixture(Flavor.MARIADB)) {
            source.execute("CREATE TABLE t (spare INT, `key` INT, url TEXT, UNIQUE (url), KEY k (`key`))");
            source.declare("t", "key: int, url: text");
            try (var run = source.run()) {
                source.awaitCopies(run, 1);
                source.execute(
                        "INSERT INTO t VALUES (0, 1, 'a')",
                        "ALTER TABLE t DROP KEY k",
                        "ALTER TABLE t DROP spare, ADD last INT",
                        "INSERT INTO t VALUES (2, 'b', 0)");
                source.expect(run, "t", "1|a", "2|b");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                ", s TIMESTAMP(6) AS ROW START, e TIMESTAMP(6) AS ROW END, seen TIMESTAMP(6), PERIOD FOR SYSTEM_TIME (s, e)"
            })
    void aSystemVersionedTableGivesOnlyItsCurrentRows(String period) {
        try (SourceFixture source = new SourceFixture(Flavor.MARIADB)) {
            source.execute(
                    "CREATE TABLE t (id INT PRIMARY KEY, v INT" + period + ") WITH SYSTEM VERSIONING",
                    "INSERT INTO t (id, v) VALUES (1, 0), (2, 0)",
                    "UPDATE t SET v = 1");
            source.declare("t", "id: int, v: int");
            try (var run = source.run()) {
                source.awaitCopies(run, 1);
                source.execute(
                        "UPDATE t SET v = 2 WHERE id = 1",
                        "DELETE FROM t WHERE id = 2",
                        "DELETE HISTORY FROM t",
                        "INSERT INTO t (id, v) VALUES (3, 3)");
                source.expect(run, "t", "1|2", "3|3");
            }
            assertThat(source.staging.history("t")).containsExactly("1|1", "2|1", "1|2", "-2|NULL", "3|3");
        }
    }

    @ParameterizedTest
    @EnumSource(Flavor.class)
    void aTruncateIsSeenWhateverTheTablesNameAndTheClientsCharacterSet(Flavor flavor) throws SQLException {
        try (SourceFixture source = new SourceFixture(flavor);
                Connection latin1 = DriverManager.getConnection(source.database.url() + "&characterEncoding=Cp1252");
                Statement sql = latin1.createStatement()) {
            source.execute(
                    "CREATE TABLE tables (id INT PRIMARY KEY) SELECT 1 id",
                    "CREATE TABLE größen (id INT PRIMARY KEY) SELECT 1 id");
            source.declare("a", "key: [id], ", "id: int", ", table: tables");
            source.declare("b", "key: [id], ", "id: int", ", table: größen");
            try (var run = source.run()) {
                source.awaitCopies(run, 2);
                sql.execute("TRUNCATE TABLE tables");
                sql.execute("TRUNCATE größen");
                source.expect(run, "a");
                source.expect(run, "b");
            }
            assertThat(source.doubts()).isEmpty();
        }
    }
}
