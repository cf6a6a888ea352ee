package dev.freshet.engine.operators.aggregate.accumulator;

import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.ColumnBuilder;

/** {@code count}, {@code sum} or {@code avg} with {@code distinct}: the function gets each value of a group once. */
public record DistinctAccumulator(ValueCounts seen, Accumulator function) implements Accumulator {
    @Override
    public void grow(int capacity) {
        function.grow(capacity);
    }

    @Override
    public void add(int[] groups, int[] weights, Column values) {
        function.add(groups, seen.add(groups, weights, values), values);
    }

    @Override
    public void write(int group, ByteWriter out) {
        function.write(group, out);
    }

    @Override
    public void read(int group, ByteReader in) {
        function.read(group, in);
    }

    @Override
    public void appendResult(int group, ColumnBuilder out) {
        function.appendResult(group, out);
    }
}
