package dev.freshet.warehouse.jdbc;

import static dev.freshet.warehouse.jdbc.RigTest.SALES;
import static dev.freshet.warehouse.jdbc.RigTest.sales;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.freshet.testing.Toolchain;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The embedded warehouse, as a real DuckDB 1.5 finds it. */
class StorageFormatTest {
    private static final Path OLDER_DUCKDB = Path.of("target/older-duckdb.jar");

    @TempDir
    Path folder;

    /** The other process: it prints what its DuckDB makes of each file. */
    static final class Reader {
        public static void main(String[] files) {
            for (String file : files) {
                try (Connection connection = DriverManager.getConnection("jdbc:duckdb:" + file);
                        Statement statement = connection.createStatement();
                        ResultSet row = statement.executeQuery(
                                "SELECT version(), count(*), (SELECT position FROM freshet_positions) FROM sales")) {
                    row.next();
                    System.out.println(row.getString(1) + ": " + row.getLong(2) + " rows at " + row.getLong(3));
                } catch (SQLException e) {
                    System.out.println(e.getMessage().lines().findFirst().orElseThrow());
                }
            }
        }
    }

    @Test
    void aNewFileOpensAndSoDoesOneThatWasInTheFormatOfDuckDb2() throws Exception {
        assumeTrue(Files.exists(OLDER_DUCKDB), "run once: mvn -pl dw-webservices -am initialize");
        Path fresh = folder.resolve("fresh/warehouse.duckdb");
        Path killed = Files.createDirectory(folder.resolve("killed")).resolve("warehouse.duckdb");
        try (Rig rig = new Rig(Setup.DUCKDB, fresh.getParent())) {
            rig.start(SALES);
            rig.commit(sales(0));
            copyWithLog(fresh, killed);
        }
        Path newer = inTheFormatOfDuckDb2(fresh, "newer");
        Path converted = inTheFormatOfDuckDb2(fresh, "converted", "INSERT INTO sales VALUES (-1, 'in the log')");
        Files.writeString(
                Files.createDirectory(converted.resolveSibling("warehouse.duckdb.converting"))
                        .resolve("copy.duckdb"),
                "left by a crash");

        try (Rig rig = new Rig(Setup.DUCKDB, converted.getParent())) {
            assertThat(rig.start(SALES).position()).isEqualTo(1);
            rig.commit(sales(100));
        }

        try (Stream<Path> files = Files.list(converted.getParent())) {
            assertThat(files).containsExactly(converted);
        }
        assertThat(readByOlderDuckDb(fresh, killed, converted, newer))
                .satisfiesExactly(
                        line -> assertThat(line).isEqualTo("v1.5.0: 50 rows at 1"),
                        line -> assertThat(line).isEqualTo("v1.5.0: 50 rows at 1"),
                        line -> assertThat(line).isEqualTo("v1.5.0: 101 rows at 2"),
                        line -> assertThat(line).contains("version number 999"));
    }

    @Test
    void aFileThatCannotBeCopiedServesAsItIs() throws Exception {
        try (Rig rig = new Rig(Setup.DUCKDB, folder)) {
            rig.start(SALES);
            rig.commit(sales(0));
        }
        // DuckDB cannot copy a table whose rows refer to each other.
        Path file = inTheFormatOfDuckDb2(
                folder.resolve("warehouse.duckdb"),
                "stays",
                "CREATE TABLE tree (id INT PRIMARY KEY, parent INT REFERENCES tree (id))",
                "INSERT INTO tree VALUES (1, NULL)",
                "INSERT INTO tree VALUES (2, 1)");

        try (Rig rig = new Rig(Setup.DUCKDB, file.getParent())) {
            rig.start(SALES);
            rig.commit(sales(100));

            assertThat(rig.rows("select (select count(*) from tree), count(*) from sales"))
                    .containsExactly("2|100");
            assertThat(file.resolveSibling("warehouse.duckdb.converting")).doesNotExist();
        }
    }

    /** A copy in DuckDB's default format, as a kill would leave it after the statements. */
    private Path inTheFormatOfDuckDb2(Path original, String name, String... statements) throws Exception {
        Path open = folder.resolve(name + ".duckdb");
        Path copy = Files.createDirectory(folder.resolve(name)).resolve("warehouse.duckdb");
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:" + open);
                Statement statement = connection.createStatement()) {
            statement.execute("ATTACH '" + original + "' AS original (READ_ONLY)");
            statement.execute("COPY FROM DATABASE original TO " + name);
            statement.execute("CHECKPOINT");
            for (String sql : statements) {
                statement.execute(sql);
            }
            copyWithLog(open, copy);
        }
        return copy;
    }

    private static void copyWithLog(Path file, Path copy) throws Exception {
        Files.copy(file, copy);
        if (Files.exists(Path.of(file + ".wal"))) {
            Files.copy(Path.of(file + ".wal"), Path.of(copy + ".wal"));
        }
    }

    private List<String> readByOlderDuckDb(Path... files) throws Exception {
        Stream<Object> java = Stream.of(
                Path.of(System.getProperty("java.home"), "bin", "java"),
                "-cp",
                OLDER_DUCKDB.toAbsolutePath() + ":"
                        + Path.of("target/test-classes").toAbsolutePath(),
                Reader.class.getName());
        return Toolchain.run(folder, "", Stream.concat(java, Stream.of(files)).toArray())
                .lines()
                .toList();
    }
}
