package dev.freshet.warehouse.jdbc.dialect;

import dev.freshet.records.pack.RowPack;
import java.sql.SQLException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes packs, never empty ones, to one table. A call that fails may have written some of its rows. */
public interface DialectWriter {
    /** Removes the rows that have these keys, given in the key's columns. */
    void delete(JdbcTransaction transaction, RowPack keys) throws SQLException;

    /** Reads an expression, as text, from the rows that have these keys. A value may come more than once. */
    void select(JdbcTransaction transaction, String expression, RowPack keys, Consumer<@Nullable String> values)
            throws SQLException;

    void insert(JdbcTransaction transaction, RowPack rows) throws SQLException;

    /**
     * Updates the rows whose key is there, and inserts the others. It changes no other row, here or in a table that
     * points at this one, and no column that is not the pipeline's.
     */
    void merge(JdbcTransaction transaction, RowPack rows) throws SQLException;

    /** The same for rows whose key is seldom there. */
    default void mergeNew(JdbcTransaction transaction, RowPack rows) throws SQLException {
        merge(transaction, rows);
    }

    /** Removes rows that their source still has, so no foreign key takes it for a delete. */
    void withdraw(JdbcTransaction transaction, RowPack keys) throws SQLException;

    /**
     * Makes the rows with these keys give up their other unique values, as far as the table allows. It may leave
     * stand-ins for those, so each row must be merged or deleted before the transaction ends.
     */
    void vacate(JdbcTransaction transaction, RowPack keys) throws SQLException;

    /**
     * Fails, as an outage, if the table is no longer as it was inspected. After a write the answer holds until the
     * transaction ends.
     */
    void confirmUnaltered(JdbcTransaction transaction) throws SQLException;
}
