package dev.freshet.warehouse.jdbc.dialect;

import dev.freshet.records.pack.RowPack;
import java.sql.SQLException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes packs, never empty ones, to one table. A call that fails may have written some of its rows. */
public interface TableWriter {
    /** Removes the rows that have these keys, given in the key's columns. */
    void delete(Transaction transaction, RowPack keys) throws SQLException;

    /** Reads an expression, as text, from the rows that have these keys. A value may come more than once. */
    void select(Transaction transaction, String expression, RowPack keys, Consumer<@Nullable String> values)
            throws SQLException;

    void insert(Transaction transaction, RowPack rows) throws SQLException;

    /** Whether {@link #merge} is safe: a row can collide only with the one that has its key, and is sure to. */
    boolean canMerge();

    /** Updates the rows whose key is there and inserts the others, in one go. */
    void merge(Transaction transaction, RowPack rows) throws SQLException;

    /** Updates the rows whose key is there. */
    void updatePresent(Transaction transaction, RowPack rows) throws SQLException;

    /** Inserts the rows whose key is not there. */
    void insertAbsent(Transaction transaction, RowPack rows) throws SQLException;

    /**
     * Fails, as an outage, if the table is no longer as it was inspected. After a write the answer holds until the
     * transaction ends.
     */
    void confirmUnaltered(Transaction transaction) throws SQLException;
}
