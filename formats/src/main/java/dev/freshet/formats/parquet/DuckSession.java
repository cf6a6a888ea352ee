package dev.freshet.formats.parquet;

import dev.freshet.records.Messages;
import dev.freshet.records.Resources;
import dev.freshet.records.log.DurableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBDriver;
import org.duckdb.DuckDBPreparedStatement;

/** A private DuckDB for one file. It stores nothing, downloads nothing, and has bounded memory. */
final class DuckSession implements AutoCloseable {
    /** Makes something of a result's current row. */
    interface RowMapper<T> {
        T map(ResultSet row) throws SQLException;
    }

    private static final Map<String, String> OPTIONS = Map.of(
            "autoinstall_known_extensions", "false",
            "autoload_known_extensions", "false",
            "temp_directory", "",
            "enable_external_file_cache", "false");
    private static final long LEAST_MEMORY_BYTES = 1L << 30;
    private static final Pattern WILDCARD = Pattern.compile("[*?\\[]");

    private final Resources resources = new Resources();
    private final Connection connection;

    DuckSession(int threads) throws SQLException {
        Properties options = new Properties();
        options.putAll(OPTIONS);
        // Whoever gives Java more for large rows gives DuckDB more too.
        options.setProperty(
                "memory_limit",
                Math.max(LEAST_MEMORY_BYTES, Runtime.getRuntime().maxMemory()) + "B");
        options.setProperty("threads", Integer.toString(threads));
        connection = resources.add(new DuckDBDriver().connect("jdbc:duckdb:", options));
        // Prefetching would hold whole row groups, and a geometry is best left as its bytes.
        execute("SET disable_parquet_prefetching = true; SET enable_geoparquet_conversion = false");
    }

    static String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    static String identifier(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** The first line of DuckDB's message. The rest quotes our SQL, or advises on settings that users cannot reach. */
    static String reason(SQLException failure) {
        return Messages.printable(
                String.valueOf(failure.getMessage()).lines().findFirst().orElse(""));
    }

    /** SQL for a file to read. DuckDB takes a path for a pattern, and cannot escape every one, so it may get a link. */
    String pathLiteral(Path file) throws IOException {
        Path path = file.toAbsolutePath();
        if (WILDCARD.matcher(path.toString()).find()) {
            Path folder = Files.createTempDirectory("freshet-parquet");
            resources.add(() -> DurableFiles.deleteTree(folder));
            path = Files.createSymbolicLink(folder.resolve("link"), path);
        }
        return literal(path.toString());
    }

    void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    long update(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return statement.executeLargeUpdate(sql);
        }
    }

    <T> List<T> list(String sql, RowMapper<T> mapper) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            List<T> rows = new ArrayList<>();
            while (result.next()) {
                rows.add(mapper.map(result));
            }
            return rows;
        }
    }

    /** The result lasts until the next statement. If the query fails midway, it ends with no error, so count its rows. */
    DuckDBChunkedResult stream(String sql) throws SQLException {
        DuckDBPreparedStatement statement =
                resources.add(connection.prepareStatement(sql)).unwrap(DuckDBPreparedStatement.class);
        return resources.add(statement.query());
    }

    @Override
    public void close() {
        resources.close();
    }
}
