package dev.freshet.engine.expr.vector;

import dev.freshet.records.pack.Column;
import dev.freshet.records.type.Type;
import java.util.Arrays;

/** The order of values. Text is ordered by its UTF-8 bytes, which is by code point. */
public final class ValueOrdering {
    private ValueOrdering() {}

    /** For each row -1, 0 or 1, or anything where a side is NULL. The columns are of one kind, or both exact numbers. */
    public static long[] compare(Column left, Column right) {
        long[] order = new long[left.size()];
        if (left.type().isVariableWidth()) {
            for (int row = 0; row < order.length; row++) {
                order[row] = Integer.signum(compareBytes(left, row, right, row));
            }
        } else if (left.type().kind() == Type.Kind.DOUBLE) {
            for (int row = 0; row < order.length; row++) {
                order[row] = Double.compare(left.getDouble(row), right.getDouble(row));
            }
        } else if (left.type().scale() != right.type().scale()
                || left.mayHaveWideValues()
                || right.mayHaveWideValues()) {
            compareDecimals(left, right, order);
        } else {
            for (int row = 0; row < order.length; row++) {
                order[row] = sign(left.getLong(row), right.getLong(row));
            }
        }
        return order;
    }

    /** Negative, zero or positive, for two values of one type that are not NULL. */
    public static int compare(Column a, int aRow, Column b, int bRow) {
        if (a.type().isVariableWidth()) {
            return compareBytes(a, aRow, b, bRow);
        } else if (a.type().kind() == Type.Kind.DOUBLE) {
            return Double.compare(a.getDouble(aRow), b.getDouble(bRow));
        }
        return a.isWide(aRow) || b.isWide(bRow)
                ? a.getDecimal(aRow).compareTo(b.getDecimal(bRow))
                : Long.compare(a.getLong(aRow), b.getLong(bRow));
    }

    /** For each row 0 if the sides are equal. For text that is quicker to learn than their order. */
    public static long[] differ(Column left, Column right) {
        if (!left.type().isVariableWidth()) {
            return compare(left, right);
        }
        long[] order = new long[left.size()];
        for (int row = 0; row < order.length; row++) {
            boolean equal = Arrays.equals(
                    left.bytes(), left.start(row), left.end(row), right.bytes(), right.start(row), right.end(row));
            order[row] = equal ? 0 : 1;
        }
        return order;
    }

    public static int compareBytes(Column a, int aRow, Column b, int bRow) {
        return Arrays.compareUnsigned(a.bytes(), a.start(aRow), a.end(aRow), b.bytes(), b.start(bRow), b.end(bRow));
    }

    private static void compareDecimals(Column left, Column right, long[] order) {
        int scale = Math.max(left.type().scale(), right.type().scale());
        long leftFactor = UnscaledMath.powerOfTen(scale - left.type().scale());
        long rightFactor = UnscaledMath.powerOfTen(scale - right.type().scale());
        for (int row = 0; row < order.length; row++) {
            long a = UnscaledMath.multiply(left.getLong(row), leftFactor);
            long b = UnscaledMath.multiply(right.getLong(row), rightFactor);
            boolean wide =
                    a == UnscaledMath.OVERFLOW || b == UnscaledMath.OVERFLOW || left.isWide(row) || right.isWide(row);
            order[row] = wide ? left.getDecimal(row).compareTo(right.getDecimal(row)) : sign(a, b);
        }
    }

    /** Long.compare, without the branches that unordered data would mispredict. */
    private static int sign(long a, long b) {
        return (a > b ? 1 : 0) - (a < b ? 1 : 0);
    }
}
