package dev.freshet.engine.operators.aggregate.accumulator;

import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.ColumnBuilder;

/** One aggregate function's running values for many groups, which are numbered from 0. */
public interface Accumulator {
    /** Makes room for this many groups. The new ones are empty. */
    void grow(int capacity);

    /**
     * Counts each row's value into or out of the row's group.
     *
     * @param weights +1 to add a row, -1 to take it back, and 0 to pass over it, as every NULL must be
     */
    void add(int[] groups, int[] weights, Column values);

    /** Counts in the results of other rows. For a sum, a least or a greatest value, each is as good as one row. */
    default void addResults(int[] groups, int[] weights, Column results) {
        add(groups, weights, results);
    }

    void write(int group, ByteWriter out);

    /** Replaces a group's running value with one that was written. */
    void read(int group, ByteReader in);

    /**
     * Appends the function's result.
     *
     * @throws dev.freshet.records.type.BadValueException if the column's type cannot hold it
     */
    void appendResult(int group, ColumnBuilder out);
}
