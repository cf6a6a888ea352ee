package dev.freshet.engine.expr.vector;

import dev.freshet.records.pack.Column;
import dev.freshet.records.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Arithmetic on columns of exact numbers: one loop over longs, and BigDecimal for just the rows that overflow it. */
public final class ExactArithmetic {
    private ExactArithmetic() {}

    public static Column apply(
            ArithmeticOperator operator, Column left, Column right, Type type, FailureSink failures) {
        long[] values = new long[left.size()];
        boolean overflowed = switch (operator) {
            case ADD -> add(left, right, 1, type.scale(), values);
            case SUBTRACT -> add(left, right, -1, type.scale(), values);
            case MULTIPLY -> multiply(left, right, values);
            case DIVIDE -> divide(left, right, type.scale(), values);
            case REMAINDER -> remainder(left, right, type.scale(), values);
        };
        if (!overflowed && !left.mayHaveWideValues() && !right.mayHaveWideValues()) {
            // No check of digits: a result type is either wide enough for any result, or for any long.
            return NullMasks.propagate(type, values, left, right);
        }
        RowFunction mend = (in, row, out) -> {
            if (values[row] == UnscaledMath.OVERFLOW || left.isWide(row) || right.isWide(row)) {
                out.appendDecimal(slowly(operator, left.getDecimal(row), right.getDecimal(row), type.scale()));
            } else {
                out.putLong(values[row]);
            }
        };
        return mend.strictly(type, failures, left, right);
    }

    private static boolean add(Column left, Column right, int sign, int scale, long[] values) {
        long leftFactor = factor(left, scale);
        long rightFactor = sign * factor(right, scale);
        boolean overflowed = false;
        for (int row = 0; row < values.length; row++) {
            long value = UnscaledMath.add(
                    UnscaledMath.multiply(left.getLong(row), leftFactor),
                    UnscaledMath.multiply(right.getLong(row), rightFactor));
            overflowed |= value == UnscaledMath.OVERFLOW;
            values[row] = value;
        }
        return overflowed;
    }

    private static boolean multiply(Column left, Column right, long[] values) {
        boolean overflowed = false;
        for (int row = 0; row < values.length; row++) {
            long value = UnscaledMath.multiply(left.getLong(row), right.getLong(row));
            overflowed |= value == UnscaledMath.OVERFLOW;
            values[row] = value;
        }
        return overflowed;
    }

    private static boolean divide(Column left, Column right, int scale, long[] values) {
        long factor = factor(left, scale + right.type().scale());
        boolean overflowed = false;
        for (int row = 0; row < values.length; row++) {
            long value = UnscaledMath.divide(
                    UnscaledMath.multiply(left.getLong(row), factor), right.getLong(row), RoundingMode.HALF_UP);
            overflowed |= value == UnscaledMath.OVERFLOW;
            values[row] = value;
        }
        return overflowed;
    }

    private static boolean remainder(Column left, Column right, int scale, long[] values) {
        long leftFactor = factor(left, scale);
        long rightFactor = factor(right, scale);
        boolean overflowed = false;
        for (int row = 0; row < values.length; row++) {
            long value = UnscaledMath.remainder(
                    UnscaledMath.multiply(left.getLong(row), leftFactor),
                    UnscaledMath.multiply(right.getLong(row), rightFactor));
            overflowed |= value == UnscaledMath.OVERFLOW;
            values[row] = value;
        }
        return overflowed;
    }

    private static long factor(Column column, int scale) {
        return UnscaledMath.powerOfTen(scale - column.type().scale());
    }

    private static BigDecimal slowly(ArithmeticOperator operator, BigDecimal a, BigDecimal b, int scale) {
        operator.checkDivisor(b.signum() == 0);
        return switch (operator) {
            case ADD -> a.add(b);
            case SUBTRACT -> a.subtract(b);
            case MULTIPLY -> a.multiply(b);
            case DIVIDE -> a.divide(b, scale, RoundingMode.HALF_UP);
            case REMAINDER -> a.remainder(b);
        };
    }
}
