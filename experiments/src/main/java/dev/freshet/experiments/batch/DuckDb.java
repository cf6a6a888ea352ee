package dev.freshet.experiments.batch;

import static java.util.stream.Collectors.joining;

import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.Schema;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** The peer of the offline experiments: an embedded DuckDB with its default settings. */
final class DuckDb implements AutoCloseable {
    private final Connection connection = DriverManager.getConnection("jdbc:duckdb:");

    DuckDb() throws SQLException {}

    /** A table function that reads a CSV file with a header as these columns, and guesses nothing. */
    static String csv(Path file, char delimiter, Schema schema) {
        String columns = schema.fields().stream()
                .map(field -> "'" + field.name() + "': '" + field.type() + "'")
                .collect(joining(", "));
        return "read_csv(%s, auto_detect = false, header = true, delim = '%s', columns = {%s})"
                .formatted(literal(file), delimiter, columns);
    }

    /** A query for some of the columns of a CSV file, as these types. */
    static String columnsOf(Path file, Schema schema) {
        return schema.fields().stream()
                .map(field -> field.name() + "::" + field.type() + " as " + field.name())
                .collect(joining(", ", "select ", " from read_csv(" + literal(file) + ", all_varchar = true)"));
    }

    static String literal(Path file) {
        return "'" + file.toString().replace("'", "''") + "'";
    }

    void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    String value(String query) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            result.next();
            return result.getString(1);
        }
    }

    /** Throws unless the file that Freshet wrote for the table holds just the query's rows, which must be some. */
    void requireSameRows(Path folder, TableSpec table, String query) throws SQLException {
        String written = "select * from " + csv(folder.resolve(table.name() + ".csv"), ',', table.schema());
        String differing = value("select count(*) from ((%1$s except all (%2$s)) union all ((%2$s) except all %1$s))"
                .formatted(written, query));
        if (!differing.equals("0")
                || value("select count(*) from (" + written + ")").equals("0")) {
            throw new IllegalStateException(
                    table.name() + " is empty, or differs from DuckDB's in " + differing + " rows");
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
