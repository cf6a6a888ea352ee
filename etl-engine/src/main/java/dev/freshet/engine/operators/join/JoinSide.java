package dev.freshet.engine.operators.join;

import dev.freshet.engine.state.KeyCounts;
import dev.freshet.engine.state.State;
import dev.freshet.engine.step.Input;
import dev.freshet.engine.step.OperatorContext;
import dev.freshet.engine.step.Pairing;
import dev.freshet.engine.step.Relayout;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowCodec;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The current rows of one input of a join, by their match values. It keeps only the columns that are wanted.
 *
 * <pre>
 * unique on the match   match         → values
 * with another key      match, key    → values
 * with no key           match, values → copies (unsigned)
 * </pre>
 */
final class JoinSide {
    /** An arriving row. It has no match values if one of them is NULL, and is then never stored. */
    record Row(JoinSide side, byte @Nullable [] match, byte[] identity, byte[] values) {
        boolean sharesPartnersWith(Row other) {
            return side == other.side && Arrays.equals(match, other.match);
        }
    }

    private static final int PAGE_ROWS = 256;

    private final JoinMatch.Side match;
    private final boolean unique;
    private final boolean keyed;
    private final int[] keyColumns;
    private final SideColumns columns;
    private final State rows;
    private final KeyCounts copies;
    private final Supplier<State> spare;
    private final ByteWriter scratch = new ByteWriter();

    JoinSide(String name, JoinMatch.Side match, List<String> columns, OperatorContext context) {
        Input input = match.input();

        this.match = match;
        this.unique = match.isUnique();
        this.keyed = input.shape().key().isPresent();
        this.keyColumns = input.schema()
                .indexesOf(unique ? List.of() : input.shape().key().orElse(List.of()));
        this.columns = new SideColumns(input, columns, context);
        this.rows = context.state(name);
        this.spare = () -> context.state(name + " being reshaped");
        this.copies = new KeyCounts(rows);
    }

    int port() {
        return match.input().port();
    }

    void read(RowPack pack, Pairing<Row> into) {
        Column[] matched = match.values(pack);
        Column[] keys = pack.columns(keyColumns);
        Column[] stored = columns.stored(pack);
        for (int i = 0; i < pack.size(); i++) {
            byte[] values = RowCodec.write(stored, i, scratch.clear()).toByteArray();
            byte[] identity = keyed ? RowCodec.write(keys, i, scratch.clear()).toByteArray() : values;
            into.add(
                    new Row(this, JoinMatch.key(matched, i, scratch), identity, values),
                    pack.isRetraction(i),
                    pack.cause(i));
        }
    }

    /** Takes one row out and puts another in. Both have these match values. */
    void replace(byte[] matchValues, @Nullable Row before, @Nullable Row after) {
        boolean overwritten =
                keyed && before != null && after != null && Arrays.equals(before.identity, after.identity);
        if (before != null && !overwritten) {
            count(matchValues, before, -1);
        }
        if (after != null) {
            count(matchValues, after, 1);
        }
    }

    boolean has(byte[] matchValues) {
        return unique
                ? rows.get(matchValues) != null
                : !rows.scan(matchValues, null, 1).isEmpty();
    }

    Cursor matching(byte @Nullable [] matchValues) {
        return new Cursor(matchValues);
    }

    /** Gives this side's columns of an output row the stored values, or NULLs. */
    void write(byte @Nullable [] values, PackBuilder output) {
        columns.write(values == null ? null : new ByteReader(values), output);
    }

    Schema layout() {
        return columns.layout();
    }

    void reshape(Relayout values) {
        if (keyed) {
            rows.replaceAll(values::apply);
        } else if (!values.changesNothing()) {
            reshapeKeys(values, spare.get());
        }
    }

    /** Rewritten entries are kept aside until the scan ends, because it would otherwise meet them again. */
    private void reshapeKeys(Relayout values, State aside) {
        KeyCounts reshaped = new KeyCounts(aside);
        rows.forEach(entry -> {
            ByteReader in = new ByteReader(entry.key());
            match.columns().forEach(column -> RowCodec.skip(in));
            scratch.clear().write(entry.key(), 0, in.position());
            reshaped.add(values.copy(in, scratch).toByteArray(), copies.get(entry.key()));
        });
        rows.clear();
        aside.forEach(entry -> rows.put(entry.key(), entry.value()));
        aside.clear();
    }

    private void count(byte[] matchValues, Row row, int sign) {
        byte[] key = unique
                ? matchValues
                : scratch.clear().write(matchValues).write(row.identity).toByteArray();
        if (!keyed) {
            copies.add(key, sign);
        } else if (sign > 0) {
            rows.put(key, row.values);
        } else {
            rows.remove(key);
        }
    }

    /** The stored values of the rows that match, copy by copy. It reads them a page at a time. */
    final class Cursor {
        private final byte @Nullable [] matchValues;
        private List<State.Entry> page = List.of();
        private int nextEntry;
        private byte @Nullable [] values;
        private long copiesLeft;

        private Cursor(byte @Nullable [] matchValues) {
            this.matchValues = matchValues;
            if (matchValues != null && unique) {
                values = rows.get(matchValues);
                copiesLeft = values == null ? 0 : 1;
            } else if (matchValues != null) {
                page = rows.scan(matchValues, null, PAGE_ROWS);
            }
        }

        boolean hasNext() {
            if (nextEntry == PAGE_ROWS) {
                page = rows.scan(
                        Objects.requireNonNull(matchValues),
                        page.get(PAGE_ROWS - 1).key(),
                        PAGE_ROWS);
                nextEntry = 0;
            }
            return copiesLeft > 0 || nextEntry < page.size();
        }

        byte[] next() {
            if (copiesLeft == 0) {
                State.Entry entry = page.get(nextEntry++);
                int valuesStart = Objects.requireNonNull(matchValues).length;
                values = keyed ? entry.value() : Arrays.copyOfRange(entry.key(), valuesStart, entry.key().length);
                copiesLeft = keyed ? 1 : new ByteReader(entry.value()).readUnsigned();
            }
            copiesLeft--;
            return Objects.requireNonNull(values);
        }
    }
}
