package dev.freshet.warehouse.jdbc.dialect;

import java.sql.SQLException;

/** What views need that the databases spell differently. */
public interface ViewDialect {
    /** Fails unless the query is one that {@link Database#query} would run. */
    void requireOnlyReads(Transaction transaction, String query) throws SQLException;

    /** Makes the session read SQL as {@link Database#query} does, until {@link #leaveQueryMode} or a rollback. */
    default void enterQueryMode(Transaction transaction) throws SQLException {}

    default void leaveQueryMode(Transaction transaction) throws SQLException {}

    /** Whether the query may hold this name as text, where the planner saw a column. */
    default boolean mayReadAsText(String query, String name) {
        return false;
    }

    /** The statement that creates a table from a query's result. Running it may commit. */
    String createAs(Transaction transaction, String table, String query) throws SQLException;
}
