package dev.freshet.engine.expr.vector;

import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.type.Decimals;
import java.math.BigDecimal;
import java.math.RoundingMode;

/**
 * Arithmetic on the unscaled values of exact numbers. Where a long cannot hold the answer it is {@link #OVERFLOW}, and
 * the caller does that row again with BigDecimal. A true answer of that value merely takes the slow way too.
 */
public final class UnscaledMath {
    static final long OVERFLOW = Long.MIN_VALUE;

    private static final long EXACT_IN_DOUBLE = 1L << 53;

    private UnscaledMath() {}

    /** Ten to a power. {@link #multiply} takes even an overflowed one. */
    static long powerOfTen(int exponent) {
        return exponent > Decimals.LONG_DIGITS ? OVERFLOW : Decimals.powerOfTen(exponent);
    }

    static long multiply(long a, long b) {
        long low = a * b;
        return Math.multiplyHigh(a, b) == low >> (Long.SIZE - 1) ? low : OVERFLOW;
    }

    static long add(long a, long b) {
        long sum = a + b;
        return a == OVERFLOW || b == OVERFLOW || ((a ^ sum) & (b ^ sum)) < 0 ? OVERFLOW : sum;
    }

    /** The remainder, with the sign of {@code a}. Division by zero counts as an overflow. */
    static long remainder(long a, long b) {
        return a == OVERFLOW || b == OVERFLOW || b == 0 ? OVERFLOW : a % b;
    }

    /** The quotient, rounded in one of the four ways that SQL has. Division by zero counts as an overflow. */
    static long divide(long a, long b, RoundingMode rounding) {
        if (a == OVERFLOW || b == OVERFLOW || b == 0) {
            return OVERFLOW;
        }
        long quotient = a / b;
        long rest = Math.abs(a - quotient * b);
        int sign = (a ^ b) < 0 ? -1 : 1;
        boolean awayFromZero = rounding == RoundingMode.HALF_UP
                ? rest >= Math.abs(b) - rest
                : rest != 0 && rounding == (sign < 0 ? RoundingMode.FLOOR : RoundingMode.CEILING);
        return awayFromZero ? quotient + sign : quotient;
    }

    /** {@code a * factor / b}, which is found even where the product alone would overflow. */
    static long divideScaled(long a, long factor, long b, RoundingMode rounding) {
        long product = multiply(a, factor);
        if (product != OVERFLOW || a == OVERFLOW) {
            return divide(product, b, rounding);
        }
        // Both parts have one sign, so rounding the second rounds their sum.
        return add(multiply(a / b, factor), divide(multiply(a % b, factor), b, rounding));
    }

    /** Whether a double holds the number exactly, as it does all that are nearer to zero. */
    static boolean isDouble(long value) {
        return value > -EXACT_IN_DOUBLE && value < EXACT_IN_DOUBLE;
    }

    /** Appends a row of an exact column to one of another scale. {@code UNNECESSARY} refuses to round. */
    public static void rescale(Column in, int row, RoundingMode rounding, ColumnBuilder out) {
        int morePlaces = out.type().scale() - in.type().scale();
        long value = OVERFLOW;
        if (!in.isWide(row) && morePlaces >= 0) {
            value = multiply(in.getLong(row), powerOfTen(morePlaces));
        } else if (!in.isWide(row) && rounding != RoundingMode.UNNECESSARY) {
            value = divide(in.getLong(row), powerOfTen(-morePlaces), rounding);
        }
        if (value == OVERFLOW) {
            append(in.getDecimal(row), rounding, out);
        } else {
            out.appendLong(value);
        }
    }

    /** Appends a number to an exact column. {@code UNNECESSARY} refuses to round. */
    static void append(BigDecimal value, RoundingMode rounding, ColumnBuilder out) {
        boolean keep = rounding == RoundingMode.UNNECESSARY
                || value.scale() <= out.type().scale();
        out.appendDecimal(keep ? value : value.setScale(out.type().scale(), rounding));
    }
}
