package dev.freshet.engine.operators.source;

import dev.freshet.records.pack.RowPack;

/** The operator of a keyed source, which can tell from its state what its {@code order_by} would ignore. */
public interface LateChangeDetector {
    /** Whether the row, in the source's own columns, is older than its key's last change. */
    boolean isLate(RowPack rows, int row);
}
