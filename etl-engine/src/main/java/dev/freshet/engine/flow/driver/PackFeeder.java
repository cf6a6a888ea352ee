package dev.freshet.engine.flow.driver;

import dev.freshet.engine.expr.vector.PackTooLargeException;
import dev.freshet.engine.step.Operator;
import dev.freshet.engine.step.Output;
import dev.freshet.records.pack.RowPack;

/** Gives an operator a pack: whole, or in slices if what its expressions make of the whole would not fit in memory. */
final class PackFeeder {
    private final Operator operator;
    private int fedRows;
    private int sliceRows;

    PackFeeder(Operator operator) {
        this.operator = operator;
    }

    /** Feeds the next slice. The caller brings the same pack for as long as this {@link #hasMore}. */
    void feed(int port, RowPack rows, Output out) {
        if (!hasMore()) {
            sliceRows = rows.size();
        }
        while (true) {
            int end = Math.min(rows.size(), fedRows + sliceRows);
            try {
                operator.accept(port, sliceRows == rows.size() ? rows : rows.slice(fedRows, end), out);
                fedRows = end == rows.size() ? 0 : end;
                return;
            } catch (PackTooLargeException e) {
                if (sliceRows == 1) {
                    throw e;
                }
                sliceRows /= 2;
            }
        }
    }

    boolean hasMore() {
        return fedRows > 0;
    }
}
