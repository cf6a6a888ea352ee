package dev.freshet.engine.operators.aggregate;

import dev.freshet.engine.operators.aggregate.accumulator.Accumulator;
import dev.freshet.engine.operators.aggregate.accumulator.CountAccumulator;
import dev.freshet.engine.operators.aggregate.accumulator.QuotientSum;
import dev.freshet.engine.state.State;
import dev.freshet.engine.step.Output;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.KeyIndex;
import dev.freshet.records.pack.Column;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The groups that one log position has touched, numbered in order of arrival, with their running values.
 *
 * <pre>
 * key   = [the window's start, as an ordered long], the grouping columns as {@link RowCodec} writes them
 * value = the number of rows, then what each accumulator writes
 * </pre>
 */
final class GroupTable {
    private static final int INITIAL_CAPACITY = 16;
    /** A running value, roughly, with room for an object of its own. */
    private static final int VALUE_BYTES = 48;

    private final State stored;
    private final KeyIndex keys = new KeyIndex();
    private final List<byte @Nullable []> valuesBefore = new ArrayList<>();
    private final CountAccumulator sizes = new CountAccumulator();
    private final List<Accumulator> accumulators;
    private final ByteWriter scratch = new ByteWriter();
    private int capacity;

    GroupTable(State stored, Function<KeyIndex, List<Accumulator>> accumulatorFactory) {
        this.stored = stored;
        this.accumulators = accumulatorFactory.apply(keys);
    }

    int size() {
        return keys.size();
    }

    /** An estimate. */
    long sizeInBytes() {
        return keys.sizeInBytes() + (long) capacity * VALUE_BYTES * (accumulators.size() + 1);
    }

    /** The group's number, or {@link KeyIndex#ABSENT}. */
    int find(ByteWriter key) {
        return keys.find(key.array(), key.size());
    }

    /** The group's number. The first time, its stored value is fetched. */
    int number(ByteWriter key) {
        int group = keys.add(key);
        if (group == valuesBefore.size()) {
            fetch(group);
        }
        return group;
    }

    /** Counts rows into and out of their groups. The columns are the {@link AggregateColumn#arguments} of each measure in turn. */
    void add(int[] groups, int[] signs, List<Column> arguments) {
        sizes.add(groups, signs);
        Iterator<Column> columns = arguments.iterator();
        for (Accumulator accumulator : accumulators) {
            Column values = columns.next();
            int[] weights = skippingNulls(signs, values);
            accumulator.add(groups, weights, values);
            if (accumulator instanceof QuotientSum sum) {
                sum.addResidues(groups, weights, columns.next());
            }
        }
    }

    /** Stores groups whose rows are not known, but only what each accumulator has made of them. */
    void startFrom(int[] groups, List<Column> results) {
        int[] once = new int[groups.length];
        Arrays.fill(once, 1);
        sizes.add(groups, once);
        for (int i = 0; i < accumulators.size(); i++) {
            accumulators.get(i).addResults(groups, skippingNulls(once, results.get(i)), results.get(i));
        }
        Arrays.stream(groups).forEach(group -> stored.put(keys.key(group), write(group)));
    }

    /** Stores a group if it has changed, and then tells {@code changes} of its old row and its new one. */
    void settle(int group, GroupChanges changes, Output out) {
        byte[] key = keys.key(group);
        byte[] before = valuesBefore.get(group);
        byte[] after = exists(group, key) ? write(group) : null;
        if (Arrays.equals(before, after)) {
            return;
        }
        if (before != null) {
            read(group, before);
            changes.retract(key, accumulators, group);
        }
        if (after == null) {
            stored.remove(key);
        } else {
            stored.put(key, after);
            read(group, after);
            changes.add(key, accumulators, group, out);
        }
    }

    /** Tells {@code changes} of the row of a group that gets no more input, and so is never stored. */
    void finish(int group, GroupChanges changes, Output out) {
        byte[] key = keys.key(group);
        if (exists(group, key)) {
            changes.add(key, accumulators, group, out);
        }
    }

    /** Tells {@code changes} of a stored group's row. */
    void list(int group, GroupChanges changes) {
        changes.list(keys.key(group), accumulators, group);
    }

    /** As in SQL, the one group of an aggregate by no columns is there even without rows. */
    private boolean exists(int group, byte[] key) {
        return sizes.of(group) > 0 || key.length == 0;
    }

    private void fetch(int group) {
        if (group == capacity) {
            capacity = Math.max(INITIAL_CAPACITY, 2 * capacity);
            sizes.grow(capacity);
            accumulators.forEach(accumulator -> accumulator.grow(capacity));
        }
        byte[] value = stored.get(keys.key(group));
        valuesBefore.add(value);
        if (value != null) {
            read(group, value);
        }
    }

    private void read(int group, byte[] value) {
        ByteReader in = new ByteReader(value);
        sizes.read(group, in);
        for (Accumulator accumulator : accumulators) {
            accumulator.read(group, in);
        }
    }

    private byte[] write(int group) {
        sizes.write(group, scratch.clear());
        for (Accumulator accumulator : accumulators) {
            accumulator.write(group, scratch);
        }
        return scratch.toByteArray();
    }

    private static int[] skippingNulls(int[] signs, Column values) {
        if (!values.mayHaveNulls()) {
            return signs;
        }
        int[] weights = new int[signs.length];
        for (int row = 0; row < weights.length; row++) {
            weights[row] = values.isNull(row) ? 0 : signs[row];
        }
        return weights;
    }
}
