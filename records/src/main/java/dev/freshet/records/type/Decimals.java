package dev.freshet.records.type;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.stream.LongStream;

/** Decimals as unscaled whole numbers. */
public final class Decimals {
    /** Any number of this many digits fits a long. */
    public static final int LONG_DIGITS = 18;

    private static final long[] POWERS_OF_TEN =
            LongStream.iterate(1, power -> power * 10).limit(LONG_DIGITS + 1).toArray();

    private Decimals() {}

    /** Ten to a power from 0 to {@link #LONG_DIGITS}. */
    public static long powerOfTen(int exponent) {
        return POWERS_OF_TEN[exponent];
    }

    public static boolean fits(long unscaled, int digits) {
        return digits > LONG_DIGITS || (unscaled < POWERS_OF_TEN[digits] && unscaled > -POWERS_OF_TEN[digits]);
    }

    /** The number at an exact type's scale. It is refused, never rounded, where it has too many places or digits. */
    public static BigInteger unscaled(BigDecimal value, Type type) {
        if (value.signum() == 0) {
            return BigInteger.ZERO;
        }
        // Both checks come before any scaling, which for 1e999999999 would take all memory.
        int digits = type.kind() == Type.Kind.DECIMAL ? type.precision() : LONG_DIGITS + 1;
        if ((long) value.precision() - value.scale() > digits - type.scale()) {
            throw new BadValueException(value + " is too large for " + type);
        }
        BigDecimal trimmed = value.scale() > type.scale() ? value.stripTrailingZeros() : value;
        if (trimmed.scale() > type.scale()) {
            throw new BadValueException(value + " has more decimal places than " + type + " holds");
        }
        return trimmed.setScale(type.scale()).unscaledValue();
    }
}
