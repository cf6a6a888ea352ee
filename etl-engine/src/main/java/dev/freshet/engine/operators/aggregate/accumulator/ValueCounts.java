package dev.freshet.engine.operators.aggregate.accumulator;

import dev.freshet.engine.state.State;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.KeyIndex;
import dev.freshet.records.pack.Column;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How often each value occurs in each group. The state's key is the group's key and then the value's sort key. */
public final class ValueCounts {
    private final State counts;
    private final KeyIndex groupKeys;
    private final SortKey order;
    private final ByteWriter scratch = new ByteWriter();

    public ValueCounts(State counts, KeyIndex groupKeys, SortKey order) {
        this.counts = counts;
        this.groupKeys = groupKeys;
        this.order = order;
    }

    /**
     * Counts rows in and out, and returns the weights that they have for a group's set of values: +1 at one row of each
     * value that is new to it, -1 at one row of each that has left it, and 0 elsewhere.
     */
    int[] add(int[] groups, int[] weights, Column values) {
        KeyIndex pairs = new KeyIndex();
        int[] rowOfPair = new int[groups.length];
        int[] netOfPair = new int[groups.length];
        for (int row = 0; row < groups.length; row++) {
            if (weights[row] != 0) {
                int pair = pairs.add(order.write(values, row, scratch.clear().writeInt(groups[row])));
                rowOfPair[pair] = row;
                netOfPair[pair] += weights[row];
            }
        }
        int[] setWeights = new int[groups.length];
        for (int pair = 0; pair < pairs.size(); pair++) {
            if (netOfPair[pair] != 0) {
                int row = rowOfPair[pair];
                order.write(values, row, scratch.clear().write(groupKeys.key(groups[row])));
                setWeights[row] = count(scratch.toByteArray(), netOfPair[pair]);
            }
        }
        return setWeights;
    }

    /** The sort key that follows this one in the group, if any does. */
    byte @Nullable [] next(int group, byte[] sortKey) {
        byte[] prefix = groupKeys.key(group);
        List<State.Entry> next =
                counts.scan(prefix, scratch.clear().write(prefix).write(sortKey).toByteArray(), 1);
        if (next.isEmpty()) {
            return null;
        }
        byte[] key = next.get(0).key();
        return Arrays.copyOfRange(key, prefix.length, key.length);
    }

    private int count(byte[] key, int net) {
        byte[] stored = counts.get(key);
        long before = stored == null ? 0 : new ByteReader(stored).readSigned();
        long after = before + net;
        if (after == 0) {
            counts.remove(key);
        } else {
            counts.put(key, scratch.clear().writeSigned(after).toByteArray());
        }
        return Long.signum(after) - Long.signum(before);
    }
}
