package dev.freshet.engine.operators.lookup;

import dev.freshet.engine.step.Relayout;
import org.jspecify.annotations.Nullable;

/** The rows of a looked-up step, arranged for one way of finding them. */
sealed interface LookupIndex permits CurrentRowIndex, RowCountIndex, VersionIndex {
    /**
     * A looked-up row.
     *
     * @param key its key; empty where its step has none
     * @param values what a row that finds it takes
     */
    record Listing(byte[] match, byte[] key, byte[] values, long from, long to) {}

    void add(Listing row);

    void remove(Listing row);

    /** The values of the row that is found, if any. Only an index of versions uses the time. */
    byte @Nullable [] find(byte[] match, long at);

    /** Rewrites what rows take. */
    void reshape(Relayout values);
}
