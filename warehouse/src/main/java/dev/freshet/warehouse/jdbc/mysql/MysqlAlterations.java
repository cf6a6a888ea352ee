package dev.freshet.warehouse.jdbc.mysql;

import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.Field;
import dev.freshet.warehouse.jdbc.dialect.JdbcTransaction;
import dev.freshet.warehouse.jdbc.dialect.TableAlterations;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** MySQL's and MariaDB's statements for changing tables. Each commits by itself. */
final class MysqlAlterations implements TableAlterations {
    private final ServerProduct product;

    MysqlAlterations(ServerProduct product) {
        this.product = product;
    }

    @Override
    public void addColumn(JdbcTransaction transaction, TableSpec table, String column) throws SQLException {
        alter(transaction, table, "ADD", table.schema().field(column).orNull());
    }

    @Override
    public void widenColumn(JdbcTransaction transaction, TableSpec table, String column) throws SQLException {
        alter(transaction, table, "MODIFY", table.schema().field(column));
    }

    @Override
    public void createLike(JdbcTransaction transaction, TableSpec table, String model) throws SQLException {
        numberRowsIfRequired(transaction, table, model);
        transaction.execute("CREATE TABLE " + SqlText.quote(table.name()) + " LIKE " + SqlText.quote(model));
    }

    @Override
    public List<String> parents(JdbcTransaction transaction, String table) throws SQLException {
        return MysqlTables.parents(transaction, table);
    }

    @Override
    public void replace(JdbcTransaction transaction, Map<String, String> replacements) throws SQLException {
        StringJoiner renames = new StringJoiner(", ", "RENAME TABLE ", "");
        replacements.forEach((table, replacement) -> renames.add(
                        SqlText.quote(table) + " TO " + SqlText.quote(TableAlterations.retired(replacement)))
                .add(SqlText.quote(replacement) + " TO " + SqlText.quote(table)));
        transaction.execute(renames.toString());
        for (Map.Entry<String, String> replaced : replacements.entrySet()) {
            finishReplacing(transaction, replaced.getKey(), replaced.getValue());
        }
    }

    /**
     * Foreign keys follow a table that is renamed, so those of a schema that the user cannot see now point at the retired
     * table. The new table collects them by taking that name for a moment, within one statement.
     */
    @Override
    public void finishReplacing(JdbcTransaction transaction, String table, String replacement) throws SQLException {
        String name = SqlText.quote(table);
        String retired = SqlText.quote(TableAlterations.retired(replacement));
        SessionVariables.withoutForeignKeys(transaction, () -> {
            transaction.execute("DROP TABLE IF EXISTS " + retired);
            transaction.execute("RENAME TABLE " + name + " TO " + retired + ", " + retired + " TO " + name);
            return table;
        });
    }

    private void alter(JdbcTransaction transaction, TableSpec table, String how, Field field) throws SQLException {
        numberRowsIfRequired(transaction, table, table.name());
        transaction.execute("ALTER TABLE " + SqlText.quote(table.name()) + " " + how + " COLUMN "
                + new TableLayout(table).columnDefinition(field, product));
    }

    /** The keys of a table that somebody else has defined are theirs to choose. */
    private static void numberRowsIfRequired(JdbcTransaction transaction, TableSpec table, String name)
            throws SQLException {
        if (table.existing() == TableSpec.Existing.REFUSE) {
            RowNumber.addIfRequired(transaction, name);
        }
    }
}
