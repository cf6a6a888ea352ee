package dev.freshet.engine.expr.vector;

import dev.freshet.records.pack.Bits;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Type;
import org.jspecify.annotations.Nullable;

/** Computes one row: it appends one value to {@code out}, or else throws {@link BadValueException}. */
@FunctionalInterface
public interface RowFunction {
    void apply(Column[] in, int row, ColumnBuilder out);

    /** Computes the rows that have no NULL input. The others are NULL. */
    default Column strictly(Type type, FailureSink failures, Column... in) {
        return except(NullMasks.inAny(in), type, failures, in);
    }

    /** Computes the rows that are not in the bitmap. The others are NULL. */
    default Column except(long @Nullable [] nulls, Type type, FailureSink failures, Column... in) {
        int size = in[0].size();
        ColumnBuilder out = new ColumnBuilder(type, size);
        for (int row = 0; row < size; row++) {
            if (nulls != null && Bits.get(nulls, row)) {
                out.appendNull();
                continue;
            }
            PackTooLargeException.requireRoom(out);
            try {
                apply(in, row, out);
            } catch (BadValueException e) {
                failures.add(row, e.reason());
                out.appendNull();
            }
        }
        return out.build();
    }
}
