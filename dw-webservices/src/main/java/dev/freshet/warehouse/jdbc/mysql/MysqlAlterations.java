package dev.freshet.warehouse.jdbc.mysql;

import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.Field;
import dev.freshet.warehouse.jdbc.dialect.Alterations;
import dev.freshet.warehouse.jdbc.dialect.Transaction;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** MySQL's and MariaDB's statements for changing tables. Each commits by itself. */
final class MysqlAlterations implements Alterations {
    private final Product product;

    MysqlAlterations(Product product) {
        this.product = product;
    }

    @Override
    public void addColumn(Transaction transaction, TableSpec table, String column) throws SQLException {
        alter(transaction, table, "ADD", table.schema().field(column).orNull());
    }

    @Override
    public void widenColumn(Transaction transaction, TableSpec table, String column) throws SQLException {
        alter(transaction, table, "MODIFY", table.schema().field(column));
    }

    @Override
    public void createLike(Transaction transaction, TableSpec table, String model) throws SQLException {
        numberRowsIfRequired(transaction, table, model);
        transaction.execute("CREATE TABLE " + SqlText.quote(table.name()) + " LIKE " + SqlText.quote(model));
    }

    @Override
    public List<String> parents(Transaction transaction, String table) throws SQLException {
        return MysqlTables.parents(transaction, table);
    }

    @Override
    public void replace(Transaction transaction, Map<String, String> replacements) throws SQLException {
        StringJoiner renames = new StringJoiner(", ", "RENAME TABLE ", "");
        replacements.forEach((table, replacement) -> renames.add(
                        SqlText.quote(table) + " TO " + SqlText.quote(Alterations.retired(replacement)))
                .add(SqlText.quote(replacement) + " TO " + SqlText.quote(table)));
        transaction.execute(renames.toString());
        transaction.execute("DROP TABLE "
                + SqlText.quote(
                        replacements.values().stream().map(Alterations::retired).toList()));
    }

    private void alter(Transaction transaction, TableSpec table, String how, Field field) throws SQLException {
        numberRowsIfRequired(transaction, table, table.name());
        transaction.execute("ALTER TABLE " + SqlText.quote(table.name()) + " " + how + " COLUMN "
                + new TableLayout(table).columnDefinition(field, product));
    }

    /** The keys of a table that somebody else has defined are theirs to choose. */
    private static void numberRowsIfRequired(Transaction transaction, TableSpec table, String name)
            throws SQLException {
        if (table.existing() == TableSpec.Existing.REFUSE) {
            RowNumber.addIfRequired(transaction, name);
        }
    }
}
