package dev.freshet.warehouse.jdbc.dialect;

import dev.freshet.records.spec.TableSpec;
import java.sql.SQLException;

/** Changes the definitions of tables. Each call may commit, and may be repeated after a crash. */
public interface Alterations {
    /** Adds a column of the table, in which the rows that are there hold NULL. */
    void addColumn(Transaction transaction, TableSpec table, String column) throws SQLException;

    /** Gives a column the wider type that it has in the spec, or lets it be NULL. */
    void widenColumn(Transaction transaction, TableSpec table, String column) throws SQLException;

    /** Creates an empty table with another's columns and, as far as the dialect can, its indexes. */
    void createLike(Transaction transaction, TableSpec table, String model) throws SQLException;

    /** Whether a foreign key of the table's own would be lost with it. */
    boolean hasForeignKeys(Transaction transaction, String table) throws SQLException;

    /** Drops a table and gives another its name. No reader finds the name missing, once the transaction commits. */
    void replace(Transaction transaction, String table, String replacement) throws SQLException;
}
