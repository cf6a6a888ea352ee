package dev.freshet.engine.expr;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Why rows of one pack failed. It holds no memory until one does. */
public final class RowFailures {
    private static final @Nullable String[] NONE = {};

    private @Nullable String[] reasons = NONE;

    public RowFailures() {}

    public boolean isEmpty() {
        return reasons.length == 0;
    }

    public boolean has(int row) {
        return row < reasons.length && reasons[row] != null;
    }

    /** The reason of a row that {@link #has} one. */
    public String reason(int row) {
        String reason = row < reasons.length ? reasons[row] : null;
        if (reason == null) {
            throw new IllegalArgumentException("row " + row + " has not failed");
        }
        return reason;
    }

    /** Fails a row. If it has already failed, the first reason stays. */
    public void add(int row, String reason) {
        if (row >= reasons.length) {
            reasons = Arrays.copyOf(reasons, Math.max(row + 1, 2 * reasons.length));
        }
        if (reasons[row] == null) {
            reasons[row] = reason;
        }
    }
}
