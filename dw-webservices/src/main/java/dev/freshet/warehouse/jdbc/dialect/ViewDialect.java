package dev.freshet.warehouse.jdbc.dialect;

import java.sql.SQLException;

/** What views need that the databases spell differently. */
public interface ViewDialect {
    /** Fails unless the query is one that {@link Database#query} would run. */
    void requireOnlyReads(Transaction transaction, String query) throws SQLException;

    /** Text as a literal, which compares as the column beside it does. */
    String literal(String text);

    /** Creates a table from a query's result, without holding up the writers of what it reads. This may commit. */
    void createAs(Transaction transaction, String table, String query) throws SQLException;
}
