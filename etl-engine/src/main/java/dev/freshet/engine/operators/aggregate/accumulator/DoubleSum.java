package dev.freshet.engine.operators.aggregate.accumulator;

import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.ColumnBuilder;
import java.math.BigInteger;

/**
 * {@code sum} and {@code avg} of doubles. Every double is a whole multiple of 2^-1074, so totals are kept exactly in
 * that unit and rounded only for a result. They do not depend on the order of rows, and a retraction leaves no trace.
 */
public final class DoubleSum extends SumAccumulator {
    private static final int FRACTION_BITS = 52;
    private static final int UNIT_EXPONENT = Double.MIN_EXPONENT - FRACTION_BITS;
    private static final int BITS_BEFORE_ROUNDING = 62;

    public DoubleSum(boolean averages) {
        super(averages);
    }

    @Override
    void addValues(int[] groups, int[] weights, Column values) {
        for (int row = 0; row < groups.length; row++) {
            double value = values.getDouble(row) * weights[row];
            if (value != 0) {
                int exponent = Math.max(Math.getExponent(value), Double.MIN_EXPONENT) - FRACTION_BITS;
                long significand = (long) Math.scalb(value, -exponent);
                int place = (exponent - UNIT_EXPONENT) / WideSum.DIGIT_BITS;
                int shift = (exponent - UNIT_EXPONENT) % WideSum.DIGIT_BITS;
                WideSum sum = wideSum(groups[row]);
                sum.add(place, (significand << shift) & WideSum.DIGIT_MASK);
                sum.add(place + 1, significand >> (WideSum.DIGIT_BITS - shift));
            }
        }
    }

    @Override
    void appendQuotient(int group, long divisor, ColumnBuilder out) {
        BigInteger units = wideSum(group).value();
        int dropped = Math.max(0, units.bitLength() - BITS_BEFORE_ROUNDING);
        // The last bit records whether any were dropped, so that the one rounding to a double is the right one.
        boolean inexact = dropped > 0 && units.getLowestSetBit() < dropped;
        long leading = units.shiftRight(dropped).longValue() | (inexact ? 1 : 0);
        out.appendDouble(Math.scalb((double) leading / divisor, dropped + UNIT_EXPONENT));
    }
}
