package dev.freshet.engine.expr.vector;

import dev.freshet.records.pack.Bits;
import dev.freshet.records.pack.Column;
import dev.freshet.records.type.Type;
import org.jspecify.annotations.Nullable;

/** Bitmaps of NULL rows, for loops that compute every row first and attend to NULLs afterwards. */
public final class NullMasks {
    private NullMasks() {}

    /** The rows in which any of the columns is NULL; null if there are none. */
    public static long @Nullable [] inAny(Column... columns) {
        long[] nulls = null;
        for (Column column : columns) {
            if (!column.mayHaveNulls()) {
                continue;
            }
            for (int row = 0; row < column.size(); row++) {
                if (column.isNull(row)) {
                    nulls = nulls == null ? Bits.allocate(column.size()) : nulls;
                    Bits.set(nulls, row);
                }
            }
        }
        return nulls;
    }

    /** A column of the values, which it takes over, with NULL wherever an input has one. */
    public static Column propagate(Type type, long[] values, Column... inputs) {
        long[] nulls = inAny(inputs);
        for (int word = 0; nulls != null && word < nulls.length; word++) {
            for (long bits = nulls[word]; bits != 0; bits &= bits - 1) {
                values[word * Long.SIZE + Long.numberOfTrailingZeros(bits)] = 0;
            }
        }
        return Column.ofLongs(type, values, nulls);
    }
}
