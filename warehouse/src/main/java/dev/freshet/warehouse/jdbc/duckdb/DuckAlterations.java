package dev.freshet.warehouse.jdbc.duckdb;

import static dev.freshet.warehouse.jdbc.duckdb.DuckTables.quote;
import static java.util.stream.Collectors.joining;

import dev.freshet.records.spec.TableSpec;
import dev.freshet.warehouse.jdbc.dialect.JdbcTransaction;
import dev.freshet.warehouse.jdbc.dialect.TableAlterations;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** DuckDB's statements for changing tables, which are part of the transaction. */
final class DuckAlterations implements TableAlterations {
    private static final String THIS_TABLE =
            " WHERE database_name = current_database() AND lower(table_name) = lower(?)";
    private static final String COPY = "freshet_copy";

    @Override
    public void addColumn(JdbcTransaction transaction, TableSpec table, String column) throws SQLException {
        transaction.execute(
                "ALTER TABLE " + quote(table.name()) + " ADD COLUMN " + quote(column) + " " + typeOf(table, column));
    }

    @Override
    public void widenColumn(JdbcTransaction transaction, TableSpec table, String column) throws SQLException {
        String alter = "ALTER TABLE " + quote(table.name()) + " ALTER COLUMN " + quote(column);
        boolean hasType = transaction.any(
                "SELECT 1 FROM duckdb_columns()" + THIS_TABLE + " AND lower(column_name) = lower(?) AND data_type = ?",
                table.name(),
                column,
                typeOf(table, column));
        if (!hasType && table.key().contains(column)) {
            // A primary key's type cannot be altered, so the rows move to a table that has the new one.
            copyWithKeyTypes(transaction, table);
            replace(transaction, Map.of(table.name(), COPY));
        } else if (!hasType) {
            transaction.execute(alter + " TYPE " + typeOf(table, column));
        }
        if (table.schema().field(column).nullable()) {
            transaction.execute(alter + " DROP NOT NULL");
        }
    }

    @Override
    public void createLike(JdbcTransaction transaction, TableSpec table, String model) throws SQLException {
        transaction.execute(DuckTables.definition(table));
    }

    @Override
    public List<String> parents(JdbcTransaction transaction, String table) throws SQLException {
        return transaction.list(
                "SELECT DISTINCT referenced_table FROM duckdb_constraints()" + THIS_TABLE
                        + " AND constraint_type = 'FOREIGN KEY'",
                row -> row.getString(1),
                table);
    }

    @Override
    public void replace(JdbcTransaction transaction, Map<String, String> replacements) throws SQLException {
        for (Map.Entry<String, String> table : replacements.entrySet()) {
            transaction.execute("DROP TABLE " + quote(table.getKey()));
            transaction.execute("ALTER TABLE " + quote(table.getValue()) + " RENAME TO " + quote(table.getKey()));
        }
    }

    /** Every column comes along, also those that the pipeline does not write. */
    private static void copyWithKeyTypes(JdbcTransaction transaction, TableSpec table) throws SQLException {
        String casts = table.key().stream()
                .map(column -> "CAST(" + quote(column) + " AS " + typeOf(table, column) + ") AS " + quote(column))
                .collect(joining(", "));
        String rows = "SELECT * REPLACE (" + casts + ") FROM " + quote(table.name());
        transaction.execute("CREATE TABLE " + COPY + " AS " + rows + " LIMIT 0");
        if (DuckTables.hasPrimaryKey(table)) {
            transaction.execute("ALTER TABLE " + COPY + " ADD PRIMARY KEY (" + quote(table.key()) + ")");
        }
        transaction.execute("INSERT INTO " + COPY + " " + rows);
    }

    private static String typeOf(TableSpec table, String column) {
        return DuckTables.typeOf(table.schema().field(column).type());
    }
}
