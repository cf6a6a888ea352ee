package dev.freshet.engine.operators.lookup;

import dev.freshet.engine.state.KeyCounts;
import dev.freshet.engine.step.OperatorContext;
import dev.freshet.engine.step.Relayout;
import org.jspecify.annotations.Nullable;

/** Knows only how many rows have each match value, which is all that a foreign key asks. */
final class RowCountIndex implements LookupIndex {
    static final byte[] NO_VALUES = {};

    private final KeyCounts counts;

    RowCountIndex(OperatorContext context) {
        this.counts = new KeyCounts(context.state("counts"));
    }

    @Override
    public void add(Listing row) {
        counts.add(row.match(), 1);
    }

    @Override
    public void remove(Listing row) {
        counts.add(row.match(), -1);
    }

    @Override
    public byte @Nullable [] find(byte[] match, long at) {
        return counts.get(match) == 0 ? null : NO_VALUES;
    }

    @Override
    public void reshape(Relayout values) {}
}
