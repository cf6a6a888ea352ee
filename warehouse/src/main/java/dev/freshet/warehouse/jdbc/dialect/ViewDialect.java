package dev.freshet.warehouse.jdbc.dialect;

import java.sql.SQLException;

/** What views need that the databases spell differently. */
public interface ViewDialect {
    /** Fails unless the query is one that {@link WarehouseDatabase#query} would run. */
    void requireOnlyReads(JdbcTransaction transaction, String query) throws SQLException;

    /** Makes the session read SQL as {@link WarehouseDatabase#query} does, until {@link #leaveQueryMode} or a rollback. */
    default void enterQueryMode(JdbcTransaction transaction) throws SQLException {}

    default void leaveQueryMode(JdbcTransaction transaction) throws SQLException {}

    /** Whether the query may hold this name as text, where the planner saw a column. */
    default boolean mayReadAsText(String query, String name) {
        return false;
    }

    /** The statement that creates a table from a query's result. Running it may commit. */
    String createAs(JdbcTransaction transaction, String table, String query) throws SQLException;
}
