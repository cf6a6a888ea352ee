package dev.freshet.engine.step;

import dev.freshet.records.pack.RowPack;

/**
 * Takes all of its input before it puts out a row, and then puts out only additions: the rows that the step's {@link
 * Operator} would be left with. Only an offline run can use one.
 */
public interface BlockingOperator {
    /** A pack of results should end at about this size, however few rows it has. */
    int PACK_BYTES = 256 << 10;

    /** Takes rows as {@link Operator#accept} does. It may reject some. */
    void accept(int port, RowPack rows, Output out);

    /** Once the input has ended, puts out a pack's worth of results. Returns whether there may be more. */
    boolean emitNext(Output out);
}
