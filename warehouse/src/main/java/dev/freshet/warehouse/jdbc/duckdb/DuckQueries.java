package dev.freshet.warehouse.jdbc.duckdb;

import dev.freshet.records.Messages;
import dev.freshet.records.type.Times;
import dev.freshet.records.type.Type;
import dev.freshet.warehouse.jdbc.dialect.JdbcTransaction;
import dev.freshet.warehouse.jdbc.dialect.ResultReader;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Which of users' queries may run, and what their results hold. */
final class DuckQueries {
    private static final Pattern EXPLAIN = Pattern.compile("(?i)^\\s*explain\\s+(analy[sz]e\\s+)?");
    private static final Pattern LIKE_A_PATH = Pattern.compile("[./\\\\]");
    private static final Set<String> TABLE_FUNCTIONS = Set.of(
            "range",
            "generate_series",
            "unnest",
            "json_each",
            "json_tree",
            "duckdb_tables",
            "duckdb_views",
            "duckdb_columns",
            "duckdb_constraints",
            "pragma_table_info");

    private DuckQueries() {}

    /**
     * Asks DuckDB's own parser. A read-only transaction is not enough: a second statement can end it, {@code ATTACH}
     * and {@code LOAD} pass, and the warehouse's own files stay readable, whose lock is lost when a reader closes them.
     */
    static void requireOnlyReads(JdbcTransaction transaction, String sql) throws SQLException {
        String tree = transaction
                .first(
                        "SELECT json_serialize_sql(CAST(? AS VARCHAR))",
                        row -> row.getString(1),
                        EXPLAIN.matcher(sql).replaceFirst(""))
                .orElseThrow();
        if (find(transaction, tree, "$.error_type").contains("parser")) {
            throw new SQLException(String.join("", find(transaction, tree, "$.error_message")));
        } else if (find(transaction, tree, "$.statements[*].node.type").size() != 1) {
            throw new SQLException("only one statement is allowed, and it may only read");
        }
        for (String function : find(transaction, tree, "$..function.function_name")) {
            if (!TABLE_FUNCTIONS.contains(function.toLowerCase(Locale.ROOT))) {
                throw notATable(function);
            }
        }
        for (String table : find(transaction, tree, "$..table_name")) {
            if (LIKE_A_PATH.matcher(table).find() && !DuckTables.exists(transaction, table)) {
                throw notATable(table);
            }
        }
    }

    static ResultReader.Mapping map(ResultSetMetaData result, int column) throws SQLException {
        String type = result.getColumnTypeName(column);
        if (type.matches("DECIMAL\\(\\d+,\\d+\\)")) {
            return ResultReader.Mapping.decimal(result.getScale(column));
        }
        return switch (type) {
            case "BOOLEAN" -> ResultReader.Mapping.parsed(Type.BOOLEAN);
            case "TINYINT", "SMALLINT", "INTEGER", "UTINYINT", "USMALLINT" -> ResultReader.Mapping.parsed(Type.INT);
            case "BIGINT", "UINTEGER" -> ResultReader.Mapping.parsed(Type.BIGINT);
            case "UBIGINT", "HUGEINT", "UHUGEINT" -> ResultReader.Mapping.decimal(0);
            case "FLOAT", "DOUBLE" -> ResultReader.Mapping.parsed(Type.DOUBLE);
            case "BLOB" -> ResultReader.Mapping.BYTES;
            case "JSON" -> ResultReader.Mapping.parsed(Type.JSON);
            case "DATE" -> ResultReader.Mapping.parsed(Type.DATE);
            case "TIMESTAMP", "TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP_NS" ->
                new ResultReader.Mapping(Type.TIMESTAMP, DuckQueries::timestamp);
            case "TIMESTAMP WITH TIME ZONE" -> new ResultReader.Mapping(Type.INSTANT, DuckQueries::instant);
            default -> ResultReader.Mapping.parsed(Type.TEXT);
        };
    }

    /** The driver's own text for a time goes by way of the JVM's zone and the Julian calendar. */
    private static @Nullable String timestamp(ResultSet row, int column) throws SQLException {
        return Objects.toString(row.getObject(column, LocalDateTime.class), null);
    }

    /** Read as its stored microseconds. The driver's objects pass through local time, where an hour can repeat. */
    private static @Nullable String instant(ResultSet row, int column) throws SQLException {
        long micros = row.getLong(column);
        return row.wasNull() ? null : Times.instant(micros).toString();
    }

    private static List<String> find(JdbcTransaction transaction, String tree, String path) throws SQLException {
        String found = "json_extract_string(CAST(? AS JSON), '" + path + "')";
        boolean many = path.contains("*") || path.contains("..");
        return transaction.list(
                "SELECT " + (many ? "unnest(" + found + ")" : found),
                row -> Objects.toString(row.getString(1), ""),
                tree);
    }

    private static SQLException notATable(String name) {
        return new SQLException("only the warehouse's tables can be read, not " + Messages.quote(name));
    }
}
