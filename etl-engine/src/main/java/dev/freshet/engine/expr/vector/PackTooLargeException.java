package dev.freshet.engine.expr.vector;

import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.type.Limits;

/**
 * An expression's values for a pack would take too much memory, though each of them fits. No row has failed: the flow
 * offers the same rows again in smaller packs. A pack of one row never causes it.
 */
public final class PackTooLargeException extends RuntimeException {
    private static final long MAX_COLUMN_BYTES = 2L * Limits.MAX_ROW_BYTES;

    private PackTooLargeException() {
        super("an expression's values outgrow " + MAX_COLUMN_BYTES + " bytes for a pack", null, false, false);
    }

    /** Throws this exception if the values are too large already. Call it before each value is added. */
    public static void requireRoom(ColumnBuilder values) {
        if (values.sizeInBytes() > MAX_COLUMN_BYTES) {
            throw new PackTooLargeException();
        }
    }
}
