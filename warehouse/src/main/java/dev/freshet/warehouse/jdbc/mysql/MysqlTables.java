package dev.freshet.warehouse.jdbc.mysql;

import dev.freshet.records.Messages;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.Type;
import dev.freshet.warehouse.jdbc.dialect.JdbcTransaction;
import dev.freshet.warehouse.jdbc.dialect.StoredColumn;
import dev.freshet.warehouse.jdbc.dialect.StoredTable;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads the definitions of tables that exist. */
final class MysqlTables {
    private static final String THIS_TABLE = " WHERE table_schema = DATABASE() AND table_name = ?";
    private static final Pattern NEXT_NUMBER = Pattern.compile(" AUTO_INCREMENT=\\d+");
    private static final int MICROSECOND_PLACES = 6;

    private final ServerProduct product;
    private final boolean acceptFoldingKeys;

    MysqlTables(ServerProduct product, boolean acceptFoldingKeys) {
        this.product = product;
        this.acceptFoldingKeys = acceptFoldingKeys;
    }

    boolean exists(JdbcTransaction transaction, String table) throws SQLException {
        return transaction.any("SELECT 1 FROM information_schema.tables" + THIS_TABLE, table);
    }

    /** The table's definition as text, which changes when the table is altered. */
    static String definition(JdbcTransaction transaction, String table) throws SQLException {
        try (Statement statement = transaction.statement();
                ResultSet row = statement.executeQuery("SHOW CREATE TABLE " + SqlText.quote(table))) {
            row.next();
            return NEXT_NUMBER.matcher(row.getString(2)).replaceFirst("");
        }
    }

    /** Whether all of the table's text is held as the UTF-8 that Freshet has it in. */
    static boolean holdsOnlyUtf8(JdbcTransaction transaction, String table) throws SQLException {
        return !transaction.any(
                "SELECT 1 FROM information_schema.columns" + THIS_TABLE + " AND character_set_name <> 'utf8mb4'",
                table);
    }

    static boolean hasPrimaryKey(JdbcTransaction transaction, String table) throws SQLException {
        return transaction.any(
                "SELECT 1 FROM information_schema.statistics" + THIS_TABLE + " AND index_name = 'PRIMARY'", table);
    }

    /** The columns of all its indexes. An expression is listed under an empty name. */
    static List<String> indexedColumns(JdbcTransaction transaction, String table) throws SQLException {
        return transaction.list(
                "SELECT coalesce(column_name, '') FROM information_schema.statistics" + THIS_TABLE,
                row -> row.getString(1),
                table);
    }

    /** The tables that its foreign keys point at. */
    static List<String> parents(JdbcTransaction transaction, String table) throws SQLException {
        return transaction.list("""
                SELECT DISTINCT referenced_table_name FROM information_schema.key_column_usage
                WHERE table_schema = DATABASE() AND table_name = ? AND referenced_table_name IS NOT NULL""", row -> row.getString(1), table);
    }

    /** Of those that the user can see. */
    static boolean hasTriggers(JdbcTransaction transaction, String table) throws SQLException {
        return transaction.any(
                "SELECT 1 FROM information_schema.triggers"
                        + " WHERE event_object_schema = DATABASE() AND event_object_table = ?",
                table);
    }

    StoredTable inspect(JdbcTransaction transaction, TableSpec table) throws SQLException {
        // Reading the table keeps it from being altered until the transaction ends.
        transaction.execute("SELECT 1 FROM " + SqlText.quote(table.name()) + " LIMIT 0");
        List<StoredColumn> columns = transaction.list(
                """
                SELECT column_name, column_type, data_type, numeric_scale, datetime_precision, collation_name,
                       coalesce(generation_expression, '') <> '',
                       is_nullable = 'NO' AND column_default IS NULL AND extra NOT LIKE '%auto_increment%'
                FROM information_schema.columns""" + THIS_TABLE + " AND column_name <> '" + KeyHash.COLUMN + "' AND NOT " + RowNumber.IS_ONE
                        + " ORDER BY ordinal_position",
                MysqlTables::column,
                table.name());
        StoredTable stored = new StoredTable(
                table,
                columns,
                uniqueKeys(transaction, table.name()),
                hasDependants(transaction, table.name()),
                List.of());
        return stored.with(flaws(transaction, stored));
    }

    private List<String> flaws(JdbcTransaction transaction, StoredTable stored) throws SQLException {
        List<String> flaws = new ArrayList<>();
        TableSpec table = stored.spec();
        if (!transaction.any(
                "SELECT 1 FROM information_schema.tables" + THIS_TABLE + " AND engine = 'InnoDB'", table.name())) {
            flaws.add("it is not an InnoDB table, so a commit could not be taken back; make it one");
        }
        if (transaction.any(
                "SELECT 1 FROM information_schema.columns" + THIS_TABLE
                        + " AND column_name = ? AND column_comment <> ?",
                table.name(),
                KeyHash.COLUMN,
                table.writes() == TableSpec.Writes.APPENDS ? "" : KeyHash.comment(table))) {
            flaws.add("it was created for another key; drop it, or choose another name");
        }
        stored.foldingKeyColumns().stream()
                .filter(column -> !acceptFoldingKeys)
                .map(column -> "its key column " + Messages.quote(column.name()) + " takes different text, such as"
                        + " \"a\" and \"a \", for one key; give it COLLATE " + product.exactCollation()
                        + ", or add acceptFoldingKeys=true to the URL")
                .forEach(flaws::add);
        return flaws;
    }

    /** A prefix or an expression is listed under no column's name, so that it never passes for the pipeline's key. */
    private static List<List<String>> uniqueKeys(JdbcTransaction transaction, String table) throws SQLException {
        Map<String, List<String>> keys = new HashMap<>();
        for (List<String> part : transaction.list(
                "SELECT index_name, IF(sub_part IS NULL, coalesce(column_name, ''), '')"
                        + " FROM information_schema.statistics" + THIS_TABLE + " AND non_unique = 0",
                row -> List.of(row.getString(1), row.getString(2)),
                table)) {
            keys.computeIfAbsent(part.get(0), index -> new ArrayList<>()).add(part.get(1));
        }
        return List.copyOf(keys.values());
    }

    private static boolean hasDependants(JdbcTransaction transaction, String table) throws SQLException {
        return hasTriggers(transaction, table) || transaction.any("""
                SELECT 1 FROM information_schema.referential_constraints
                WHERE unique_constraint_schema = DATABASE() AND referenced_table_name = ?""", table);
    }

    private static StoredColumn column(ResultSet row) throws SQLException {
        String declaration = row.getString(2);
        String collation = row.getString(6);
        return new StoredColumn(
                row.getString(1),
                declaration,
                kindsKeptBy(row.getString(3), declaration, row.getInt(5) == MICROSECOND_PLACES),
                row.getInt(4),
                collation != null && !collation.endsWith("_0900_bin") && !collation.endsWith("_nopad_bin"),
                StoredColumn.Filling.of(row.getBoolean(7), row.getBoolean(8)));
    }

    /** CHAR and BINARY pad, FLOAT and DOUBLE(M,D) round, and ENUM and JSON respell, all without a word. */
    private static Set<Type.Kind> kindsKeptBy(String type, String declaration, boolean microseconds) {
        return switch (type) {
            case "tinyint", "smallint", "mediumint", "int", "bigint", "decimal" ->
                Set.of(Type.Kind.BOOLEAN, Type.Kind.INT, Type.Kind.BIGINT, Type.Kind.DECIMAL);
            case "double" -> declaration.contains("(") ? Set.of() : Set.of(Type.Kind.DOUBLE);
            case "varchar", "tinytext", "text", "mediumtext", "longtext" ->
                Set.of(Type.Kind.VARCHAR, Type.Kind.TEXT, Type.Kind.JSON);
            case "varbinary", "tinyblob", "blob", "mediumblob", "longblob" -> Set.of(Type.Kind.BYTES);
            case "date" -> Set.of(Type.Kind.DATE);
            case "datetime" -> microseconds ? Set.of(Type.Kind.TIMESTAMP, Type.Kind.INSTANT) : Set.of();
            case "timestamp" -> microseconds ? Set.of(Type.Kind.INSTANT) : Set.of();
            default -> Set.of();
        };
    }
}
