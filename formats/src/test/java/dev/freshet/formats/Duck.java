package dev.freshet.formats;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Makes and inspects Parquet files as a user of DuckDB would. */
final class Duck {
    private Duck() {}

    static Path export(String query, Path file, String... options) {
        List<String> all = new ArrayList<>(List.of("FORMAT parquet"));
        all.addAll(List.of(options));
        rows("COPY (" + query + ") TO '" + file.toString().replace("'", "''") + "' (" + String.join(", ", all)
                + "); SELECT 1");
        return file;
    }

    /** Each row's values, joined by bars. */
    static List<String> rows(String query) {
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:;autoinstall_known_extensions=false");
                Statement statement = duck.createStatement();
                ResultSet result = statement.executeQuery("SET TimeZone = 'UTC'; " + query)) {
            List<String> rows = new ArrayList<>();
            while (result.next()) {
                StringJoiner row = new StringJoiner("|");
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.add(result.getString(column));
                }
                rows.add(row.toString());
            }
            return rows;
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }
}
