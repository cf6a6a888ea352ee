package dev.freshet.engine.operators.keyed;

import dev.freshet.engine.state.State;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Input;
import dev.freshet.engine.step.Keeping;
import dev.freshet.engine.step.Operator;
import dev.freshet.engine.step.OperatorContext;
import dev.freshet.engine.step.Output;
import dev.freshet.engine.step.Pacing;
import dev.freshet.engine.step.Recalling;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowCodec;
import dev.freshet.records.pack.RowPack;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes columns a key of a changing stream: of the current rows that agree in them, only the latest shows.
 *
 * <p>It stands before a table whose key the planner cannot prove. Two rows that swap their e-mail addresses share one
 * for a moment, and without it the second one's retraction would delete the first.
 */
public final class LatestByKey implements Operator, Recalling {
    private final int[] keyColumns;
    /** Row to the number of its copies, and its age. */
    private final State copies;
    /** Key and age to row. Ages count down, so a key's latest row sorts first. */
    private final State byAge;

    private final PackBuilder changes;
    private final ByteWriter scratch = new ByteWriter();

    private LatestByKey(List<String> key, OperatorContext context) {
        this.keyColumns = context.schema().indexesOf(key);
        this.copies = context.state("copies");
        this.byAge = context.state("by age");
        this.changes = new PackBuilder(context.schema());
    }

    public static Blueprint blueprint(Input input, List<String> key) {
        return Blueprint.over(input)
                .keyedBy(key)
                .keeps(Keeping.DERIVED)
                .paced(Pacing.IRREGULAR)
                .remembers("the current rows of each key", key)
                .runs(context -> new LatestByKey(key, context));
    }

    @Override
    public void accept(int port, RowPack rows, Output out) {
        Column[] keys = rows.columns(keyColumns);
        for (int row = 0; row < rows.size(); row++) {
            byte[] key = RowCodec.write(keys, row, scratch.clear()).toByteArray();
            State.Entry latest = latest(key);
            byte[] before = latest == null ? null : latest.value();
            long nextAge = latest == null ? 0 : age(latest) - 1;
            byte[] after =
                    apply(key, RowCodec.write(rows, row, scratch.clear()).toByteArray(), rows.sign(row), nextAge);
            if (!Arrays.equals(before, after)) {
                put(before, true, rows.cause(row));
                put(after, false, rows.cause(row));
            }
        }
        out.emit(changes.build());
    }

    @Override
    public void recall(Consumer<RowPack> sink) {
        ByteWriter shownKey = new ByteWriter();
        byAge.forEach(entry -> {
            int length = entry.key().length - Long.BYTES;
            if (!Arrays.equals(entry.key(), 0, length, shownKey.array(), 0, shownKey.size())) {
                shownKey.clear().write(entry.key(), 0, length);
                put(entry.value(), false, RowPack.NO_CAUSE);
            }
            if (changes.size() == State.PAGE_ENTRIES) {
                sink.accept(changes.build());
            }
        });
        sink.accept(changes.build());
    }

    /** Counts a copy of the row in or out, and returns the row that shows afterwards. */
    private byte @Nullable [] apply(byte[] key, byte[] row, int sign, long nextAge) {
        long count = sign;
        long age = nextAge;
        byte[] known = copies.get(row);
        if (known != null) {
            ByteReader in = new ByteReader(known);
            count += in.readUnsigned();
            long oldAge = in.readSigned();
            byAge.remove(ageKey(key, oldAge));
            age = sign > 0 ? nextAge : oldAge;
        }
        if (count > 0) {
            copies.put(
                    row, scratch.clear().writeUnsigned(count).writeSigned(age).toByteArray());
            byAge.put(ageKey(key, age), row);
        } else {
            copies.remove(row);
        }
        if (sign > 0) {
            return row;
        }
        State.Entry latest = latest(key);
        return latest == null ? null : latest.value();
    }

    private State.@Nullable Entry latest(byte[] key) {
        List<State.Entry> first = byAge.scan(key, null, 1);
        return first.isEmpty() ? null : first.get(0);
    }

    private byte[] ageKey(byte[] key, long age) {
        return scratch.clear().write(key).writeOrderedLong(age).toByteArray();
    }

    private static long age(State.Entry entry) {
        return new ByteReader(entry.key(), entry.key().length - Long.BYTES, entry.key().length).readOrderedLong();
    }

    private void put(byte @Nullable [] row, boolean retraction, int cause) {
        if (row != null) {
            RowCodec.read(new ByteReader(row), changes, 0, changes.schema().size());
            changes.endRow(retraction, cause);
        }
    }
}
