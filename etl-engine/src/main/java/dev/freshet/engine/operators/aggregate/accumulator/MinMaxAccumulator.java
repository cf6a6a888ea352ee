package dev.freshet.engine.operators.aggregate.accumulator;

import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.ColumnBuilder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * {@code min} and {@code max}: the value whose sort key comes first. Where rows can be taken back, all values are kept
 * in that order, so the successor of one that leaves is a single step away however large the group is.
 */
public final class MinMaxAccumulator implements Accumulator {
    private static final byte[] NO_VALUE = {};

    private final SortKey order;
    private final @Nullable ValueCounts allValues;
    private final ByteWriter scratch = new ByteWriter();
    private byte[][] leaders = {};
    /** Whether the least or greatest value has been taken back. It still sorts before all of the group's values. */
    private boolean[] departed = {};

    /** {@code allValues} is null where rows only accumulate. */
    public MinMaxAccumulator(SortKey order, @Nullable ValueCounts allValues) {
        this.order = order;
        this.allValues = allValues;
    }

    @Override
    public void grow(int capacity) {
        int known = leaders.length;
        leaders = Arrays.copyOf(leaders, capacity);
        Arrays.fill(leaders, known, capacity, NO_VALUE);
        departed = Arrays.copyOf(departed, capacity);
    }

    @Override
    public void add(int[] groups, int[] weights, Column values) {
        int[] changes = allValues == null ? weights : allValues.add(groups, weights, values);
        for (int row = 0; row < groups.length; row++) {
            if (changes[row] != 0) {
                challenge(groups[row], order.write(values, row, scratch.clear()), changes[row] < 0);
            }
        }
    }

    @Override
    public void write(int group, ByteWriter out) {
        out.writeSized(leader(group));
    }

    @Override
    public void read(int group, ByteReader in) {
        leaders[group] = in.readSized();
        departed[group] = false;
    }

    @Override
    public void appendResult(int group, ColumnBuilder out) {
        byte[] leader = leader(group);
        if (leader.length == 0) {
            out.appendNull();
        } else {
            order.read(leader, out);
        }
    }

    private void challenge(int group, ByteWriter key, boolean leaves) {
        byte[] leader = leaders[group];
        if (leader.length > 0 && Arrays.compareUnsigned(key.array(), 0, key.size(), leader, 0, leader.length) > 0) {
            return;
        }
        if (leader.length == key.size()) {
            System.arraycopy(key.array(), 0, leader, 0, leader.length);
        } else {
            leaders[group] = key.toByteArray();
        }
        departed[group] = leaves;
    }

    private byte[] leader(int group) {
        if (departed[group] && allValues != null) {
            byte[] successor = allValues.next(group, leaders[group]);
            leaders[group] = successor == null ? NO_VALUE : successor;
            departed[group] = false;
        }
        return leaders[group];
    }
}
