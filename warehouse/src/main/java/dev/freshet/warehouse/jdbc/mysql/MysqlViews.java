package dev.freshet.warehouse.jdbc.mysql;

import static dev.freshet.warehouse.jdbc.mysql.SqlText.quote;

import dev.freshet.warehouse.jdbc.dialect.JdbcTransaction;
import dev.freshet.warehouse.jdbc.dialect.ViewDialect;
import java.sql.SQLException;
import java.util.Locale;

/** Sessions run under READ COMMITTED, where a statement that copies rows reads one snapshot and locks none of them. */
record MysqlViews(ServerProduct product) implements ViewDialect {
    @Override
    public void requireOnlyReads(JdbcTransaction transaction, String query) throws SQLException {
        MysqlQueries.requireOnlyReads(query);
    }

    /** The server's mode, but strict, and able to store the NULL or the zero date that a SELECT would give. */
    @Override
    public void enterQueryMode(JdbcTransaction transaction) throws SQLException {
        transaction.execute("SET @freshet_mode = @@sql_mode, sql_mode = CONCAT('STRICT_ALL_TABLES',"
                + " REGEXP_REPLACE(CONCAT(',', @@GLOBAL.sql_mode),"
                + " ',(ERROR_FOR_DIVISION_BY_ZERO|NO_ZERO_DATE|NO_ZERO_IN_DATE|TRADITIONAL|$)', ''))");
    }

    @Override
    public void leaveQueryMode(JdbcTransaction transaction) throws SQLException {
        transaction.execute("SET sql_mode = @freshet_mode");
    }

    /** Double quotes make text, unless the server's mode is ANSI_QUOTES. */
    @Override
    public boolean mayReadAsText(String query, String name) {
        return query.toLowerCase(Locale.ROOT).contains('"' + name.toLowerCase(Locale.ROOT) + '"');
    }

    @Override
    public String createAs(JdbcTransaction transaction, String table, String query) throws SQLException {
        String key = RowNumber.isRequired(transaction) ? " (" + RowNumber.DEFINITION + ")" : "";
        return "CREATE TABLE " + quote(table) + key + " ENGINE = InnoDB ROW_FORMAT = DYNAMIC"
                + " CHARACTER SET utf8mb4 COLLATE " + product.exactCollation() + " AS " + query;
    }
}
