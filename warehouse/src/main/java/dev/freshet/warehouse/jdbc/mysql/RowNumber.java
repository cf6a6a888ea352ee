package dev.freshet.warehouse.jdbc.mysql;

import dev.freshet.warehouse.jdbc.dialect.JdbcTransaction;
import java.sql.SQLException;

/** The invisible primary key of a view or a keyless table, on a server that allows no table without one. */
final class RowNumber {
    static final String DEFINITION = "freshet_row BIGINT UNSIGNED NOT NULL AUTO_INCREMENT INVISIBLE PRIMARY KEY";

    /** A condition on {@code information_schema.columns}. It also holds for the like column that MySQL adds by itself. */
    static final String IS_ONE =
            "(column_name IN ('freshet_row', 'my_row_id') AND extra LIKE '%auto_increment%INVISIBLE%')";

    private RowNumber() {}

    static boolean isRequired(JdbcTransaction transaction) throws SQLException {
        return SessionVariables.isOn(transaction, "sql_require_primary_key")
                || SessionVariables.isOn(transaction, "innodb_force_primary_key");
    }

    /** A table that is older than the server's rule can be neither altered nor copied until it has a key. */
    static void addIfRequired(JdbcTransaction transaction, String table) throws SQLException {
        if (isRequired(transaction) && !MysqlTables.hasPrimaryKey(transaction, table)) {
            transaction.execute("ALTER TABLE " + SqlText.quote(table) + " ADD COLUMN " + DEFINITION);
        }
    }
}
