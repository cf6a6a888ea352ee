package dev.freshet.engine.operators.lookup;

import dev.freshet.records.pack.RowPack;
import org.jspecify.annotations.Nullable;

/** What becomes of a row that finds nothing. */
interface MissingRowPolicy {
    /**
     * The values that it takes instead, or null to reject it.
     *
     * @param askedNull whether it had a NULL to look for, or no form of its value that could be compared
     */
    byte @Nullable [] values(RowPack rows, int row, boolean askedNull);
}
