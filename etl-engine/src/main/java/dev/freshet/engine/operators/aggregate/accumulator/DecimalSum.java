package dev.freshet.engine.operators.aggregate.accumulator;

import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.ColumnBuilder;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;

/** {@code sum} and {@code avg} of exact numbers. A total is a long, plus a wide sum of whatever did not fit there. */
public sealed class DecimalSum extends SumAccumulator permits QuotientSum {
    private final int scale;
    private long[] totals = {};

    public DecimalSum(int scale, boolean averages) {
        super(averages);
        this.scale = scale;
    }

    @Override
    public void grow(int capacity) {
        super.grow(capacity);
        totals = Arrays.copyOf(totals, capacity);
    }

    @Override
    void addValues(int[] groups, int[] weights, Column values) {
        for (int row = 0; row < groups.length; row++) {
            long value = values.getLong(row);
            long total = totals[groups[row]];
            long amount = value * weights[row];
            long sum = total + amount;
            // Long.MIN_VALUE cannot be negated.
            if (WideSum.overflowed(total, amount, sum) || value == Long.MIN_VALUE) {
                spill(groups[row], weights[row], value);
            } else {
                totals[groups[row]] = sum;
            }
        }
        for (int row = 0; values.mayHaveWideValues() && row < groups.length; row++) {
            if (values.isWide(row)) {
                addWide(values, row, weights[row], wideSum(groups[row]));
            }
        }
    }

    @Override
    public void write(int group, ByteWriter out) {
        super.write(group, out);
        out.writeSigned(totals[group]);
    }

    @Override
    public void read(int group, ByteReader in) {
        super.read(group, in);
        totals[group] = in.readSigned();
    }

    @Override
    void appendQuotient(int group, long divisor, ColumnBuilder out) {
        if (fitsLong(group) && divisor == 1 && out.type().scale() == scale) {
            out.appendLong(totals[group]);
            return;
        }
        out.appendDecimal(
                total(group).divide(BigDecimal.valueOf(divisor), out.type().scale(), RoundingMode.HALF_UP));
    }

    /** Whether the group's long holds all of its total. */
    boolean fitsLong(int group) {
        return !hasWideSum(group);
    }

    BigDecimal total(int group) {
        BigDecimal total = BigDecimal.valueOf(totals[group], scale);
        return hasWideSum(group) ? total.add(new BigDecimal(wideSum(group).value(), scale)) : total;
    }

    private void spill(int group, int weight, long value) {
        WideSum sum = wideSum(group);
        sum.add(0, totals[group]);
        sum.add(0, weight * (value & WideSum.DIGIT_MASK));
        sum.add(1, weight * (value >> WideSum.DIGIT_BITS));
        totals[group] = 0;
    }

    /** A wide value is big-endian two's complement, so only its first byte has a sign. */
    private static void addWide(Column values, int row, int weight, WideSum sum) {
        int start = values.start(row);
        int end = values.end(row);
        for (int at = start; at < end; at++) {
            long part = at == start ? values.bytes()[at] : values.bytes()[at] & 0xFF;
            int bit = (end - 1 - at) * Byte.SIZE;
            sum.add(bit / WideSum.DIGIT_BITS, (weight * part) << (bit % WideSum.DIGIT_BITS));
        }
    }
}
