package dev.freshet.engine.operators.aggregate.accumulator;

import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.ColumnBuilder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What {@code sum} and {@code avg} share: a count of values, and a total that can neither overflow nor round. */
abstract sealed class SumAccumulator implements Accumulator permits DecimalSum, DoubleSum {
    private final boolean averages;
    private final CountAccumulator counts = new CountAccumulator();
    private @Nullable WideSum[] wideSums = {};

    SumAccumulator(boolean averages) {
        this.averages = averages;
    }

    abstract void addValues(int[] groups, int[] weights, Column values);

    abstract void appendQuotient(int group, long divisor, ColumnBuilder out);

    @Override
    public void grow(int capacity) {
        counts.grow(capacity);
        wideSums = Arrays.copyOf(wideSums, capacity);
    }

    @Override
    public final void add(int[] groups, int[] weights, Column values) {
        counts.add(groups, weights);
        addValues(groups, weights, values);
    }

    @Override
    public void write(int group, ByteWriter out) {
        counts.write(group, out);
        WideSum.write(wideSums[group], out);
    }

    @Override
    public void read(int group, ByteReader in) {
        counts.read(group, in);
        wideSums[group] = WideSum.read(in);
    }

    @Override
    public final void appendResult(int group, ColumnBuilder out) {
        if (counts.of(group) == 0) {
            out.appendNull();
        } else {
            appendQuotient(group, averages ? counts.of(group) : 1, out);
        }
    }

    final boolean hasWideSum(int group) {
        return wideSums[group] != null;
    }

    final WideSum wideSum(int group) {
        WideSum sum = wideSums[group];
        if (sum == null) {
            sum = new WideSum();
            wideSums[group] = sum;
        }
        return sum;
    }
}
