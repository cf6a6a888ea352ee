package dev.freshet.warehouse.jdbc.dialect;

import java.sql.SQLException;

/** What views need that the databases spell differently. */
public interface ViewDialect {
    /** Fails unless the query is one that {@link Database#query} would run. */
    void requireOnlyReads(Transaction transaction, String query) throws SQLException;

    /** Text as a literal, which compares as the column beside it does. */
    String literal(String text);

    /** The statement that creates a table from a query's result. Running it may commit. */
    String createAs(String table, String query);
}
