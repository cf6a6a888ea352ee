package dev.freshet.engine.operators.aggregate.accumulator;

import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.ColumnBuilder;
import java.util.Arrays;

/** {@code count}. */
public final class CountAccumulator implements Accumulator {
    private long[] counts = {};

    public long of(int group) {
        return counts[group];
    }

    @Override
    public void grow(int capacity) {
        counts = Arrays.copyOf(counts, capacity);
    }

    @Override
    public void add(int[] groups, int[] weights, Column values) {
        add(groups, weights);
    }

    @Override
    public void addResults(int[] groups, int[] weights, Column results) {
        for (int row = 0; row < groups.length; row++) {
            counts[groups[row]] += weights[row] * results.getLong(row);
        }
    }

    public void add(int[] groups, int[] weights) {
        for (int row = 0; row < groups.length; row++) {
            counts[groups[row]] += weights[row];
        }
    }

    @Override
    public void write(int group, ByteWriter out) {
        out.writeSigned(counts[group]);
    }

    @Override
    public void read(int group, ByteReader in) {
        counts[group] = in.readSigned();
    }

    @Override
    public void appendResult(int group, ColumnBuilder out) {
        out.putLong(counts[group]);
    }
}
