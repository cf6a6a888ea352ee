package dev.freshet.warehouse.jdbc.duckdb;

import static dev.freshet.warehouse.jdbc.duckdb.DuckTables.quote;

import dev.freshet.warehouse.jdbc.dialect.JdbcTransaction;
import dev.freshet.warehouse.jdbc.dialect.ViewDialect;
import java.sql.SQLException;

/** In DuckDB, definitions change inside the transaction as rows do. */
final class DuckViews implements ViewDialect {
    @Override
    public void requireOnlyReads(JdbcTransaction transaction, String query) throws SQLException {
        DuckQueries.requireOnlyReads(transaction, query);
    }

    @Override
    public String createAs(JdbcTransaction transaction, String table, String query) {
        return "CREATE TABLE " + quote(table) + " AS " + query;
    }
}
