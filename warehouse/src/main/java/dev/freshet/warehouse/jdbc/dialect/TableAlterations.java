package dev.freshet.warehouse.jdbc.dialect;

import dev.freshet.records.spec.TableSpec;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** Changes the definitions of tables. Each call may commit, and may be repeated after a crash. */
public interface TableAlterations {
    /** Adds a column of the table, in which the rows that are there hold NULL. */
    void addColumn(JdbcTransaction transaction, TableSpec table, String column) throws SQLException;

    /** Gives a column the wider type that it has in the spec, or lets it be NULL. */
    void widenColumn(JdbcTransaction transaction, TableSpec table, String column) throws SQLException;

    /** Creates an empty table with another's columns and, as far as the dialect can, its indexes. */
    void createLike(JdbcTransaction transaction, TableSpec table, String model) throws SQLException;

    /** The tables that its foreign keys point at. */
    List<String> parents(JdbcTransaction transaction, String table) throws SQLException;

    /** Drops each table and gives its name to its replacement. Readers find all of the old or all of the new. */
    void replace(JdbcTransaction transaction, Map<String, String> replacements) throws SQLException;

    /** Does what a crash may have left undone of a {@link #replace} whose tables have been swapped. */
    default void finishReplacing(JdbcTransaction transaction, String table, String replacement) throws SQLException {}

    /** The name under which a crash may leave the table that was being replaced. */
    static String retired(String replacement) {
        return replacement + "_old";
    }
}
