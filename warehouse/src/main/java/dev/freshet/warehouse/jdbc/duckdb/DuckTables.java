package dev.freshet.warehouse.jdbc.duckdb;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.freshet.records.Messages;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Type;
import dev.freshet.warehouse.Part;
import dev.freshet.warehouse.jdbc.dialect.JdbcTransaction;
import dev.freshet.warehouse.jdbc.dialect.StoredColumn;
import dev.freshet.warehouse.jdbc.dialect.StoredTable;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Defines tables in DuckDB, and reads the definitions of those that exist. */
final class DuckTables {
    private static final String THIS_TABLE =
            " WHERE database_name = current_database() AND schema_name = 'main' AND lower(table_name) = lower(?)";
    private static final int LONGEST_INDEXED_CHARACTERS = 1_024;

    private DuckTables() {}

    static String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    static String quote(List<String> names) {
        return names.stream().map(DuckTables::quote).collect(joining(", "));
    }

    static String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    /** The type, spelled as DuckDB's catalog does. */
    static String typeOf(Type type) {
        return switch (type.kind()) {
            case BOOLEAN -> "BOOLEAN";
            case INT -> "INTEGER";
            case BIGINT -> "BIGINT";
            case DECIMAL -> "DECIMAL(" + type.precision() + "," + type.scale() + ")";
            case DOUBLE -> "DOUBLE";
            case VARCHAR, TEXT -> "VARCHAR";
            case BYTES -> "BLOB";
            case DATE -> "DATE";
            case TIMESTAMP -> "TIMESTAMP";
            case INSTANT -> "TIMESTAMP WITH TIME ZONE";
            case JSON -> "JSON";
        };
    }

    /** A key that cannot be a primary key is simply not declared: rows are matched by joins, which need no index. */
    static String definition(TableSpec table) {
        StringJoiner parts = new StringJoiner(", ", "CREATE TABLE IF NOT EXISTS " + quote(table.name()) + " (", ")");
        for (Field field : table.schema().fields()) {
            parts.add(quote(field.name()) + " " + typeOf(field.type()) + (field.nullable() ? "" : " NOT NULL"));
        }
        if (hasPrimaryKey(table)) {
            parts.add("PRIMARY KEY (" + quote(table.key()) + ")");
        }
        return parts.toString();
    }

    static boolean hasPrimaryKey(TableSpec table) {
        return !table.key().isEmpty() && Part.keySchema(table).fields().stream().allMatch(DuckTables::isIndexable);
    }

    static boolean exists(JdbcTransaction transaction, String table) throws SQLException {
        return transaction.any("SELECT 1 FROM duckdb_tables()" + THIS_TABLE, table);
    }

    static StoredTable inspect(JdbcTransaction transaction, TableSpec table) throws SQLException {
        String name = table.name();
        List<StoredColumn> columns = transaction.list("""
                SELECT column_name, data_type, coalesce(numeric_scale, 0), is_generated = 'ALWAYS',
                       is_nullable = 'NO' AND column_default IS NULL
                FROM information_schema.columns
                WHERE table_catalog = current_database() AND table_schema = 'main' AND lower(table_name) = lower(?)
                ORDER BY ordinal_position""", DuckTables::column, name);
        boolean referenced =
                transaction.any("SELECT 1 FROM duckdb_constraints() WHERE lower(referenced_table) = lower(?)", name);
        return new StoredTable(table, columns, uniqueKeys(transaction, name), referenced, flaws(transaction, table));
    }

    private static boolean isIndexable(Field field) {
        Type type = field.type();
        return !field.nullable()
                && (!type.isVariableWidth()
                        || (type.kind() == Type.Kind.VARCHAR && type.precision() <= LONGEST_INDEXED_CHARACTERS));
    }

    private static List<List<String>> uniqueKeys(JdbcTransaction transaction, String table) throws SQLException {
        // The catalog does not list the columns of an index, so one counts as a key other than the pipeline's.
        return transaction.list(
                "SELECT constraint_column_names FROM duckdb_constraints()" + THIS_TABLE
                        + " AND constraint_type IN ('PRIMARY KEY', 'UNIQUE')"
                        + " UNION ALL SELECT [''] FROM duckdb_indexes()" + THIS_TABLE + " AND is_unique",
                row -> Arrays.stream((Object[]) row.getArray(1).getArray())
                        .map(String::valueOf)
                        .toList(),
                table,
                table);
    }

    /** The catalog does not list collations either, so they are sought in the table's definition. */
    private static List<String> flaws(JdbcTransaction transaction, TableSpec table) throws SQLException {
        String definition = transaction
                .first("SELECT sql FROM duckdb_tables()" + THIS_TABLE, row -> row.getString(1), table.name())
                .orElse("");
        return table.key().stream()
                .filter(column -> Pattern.compile("(?i)[( ]\"?" + Pattern.quote(column) + "\"? VARCHAR[^,]* COLLATE ")
                        .matcher(definition)
                        .find())
                .map(column -> "its key column " + Messages.quote(column)
                        + " has a collation, which takes different text for one key; make it a plain VARCHAR")
                .toList();
    }

    private static StoredColumn column(ResultSet row) throws SQLException {
        String type = row.getString(2);
        StoredColumn.Filling filling = StoredColumn.Filling.of(row.getBoolean(4), row.getBoolean(5));
        return new StoredColumn(row.getString(1), type, kindsKeptBy(type), row.getInt(3), false, filling);
    }

    private static Set<Type.Kind> kindsKeptBy(String type) {
        if (type.matches("U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)|DECIMAL\\(\\d+,\\d+\\)")) {
            return Set.of(Type.Kind.INT, Type.Kind.BIGINT, Type.Kind.DECIMAL);
        } else if (type.equals("VARCHAR")) {
            return Set.of(Type.Kind.VARCHAR, Type.Kind.TEXT, Type.Kind.JSON);
        }
        return Stream.of(Type.BOOLEAN, Type.DOUBLE, Type.JSON, Type.BYTES, Type.DATE, Type.TIMESTAMP, Type.INSTANT)
                .filter(candidate -> typeOf(candidate).equals(type))
                .map(Type::kind)
                .collect(toSet());
    }
}
