package dev.freshet.engine.operators.keyed;

import dev.freshet.engine.state.State;
import dev.freshet.engine.step.Input;
import dev.freshet.engine.step.Operator;
import dev.freshet.engine.step.OperatorContext;
import dev.freshet.engine.step.Output;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowCodec;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Gives each arriving row the values of its group's previous arrival. An update is an arrival, so a row may follow its
 * own earlier version. A retraction is none: it takes back what its row was given, and changes no other row.
 */
final class LagOperator implements Operator {
    private final Schema schema;
    private final int[] by;
    private final int[] sources;
    private final PackBuilder previous;
    private final byte[] nulls;
    private final State lastValues;
    private final @Nullable Given given;
    private final ByteWriter scratch = new ByteWriter();

    /** {@code lagged} maps each new column to the one whose values it takes. */
    LagOperator(Input input, List<String> by, Map<String, String> lagged, OperatorContext context) {
        List<String> wanted = lagged.keySet().stream().filter(context::isWanted).toList();
        this.schema = context.schema();
        this.by = input.schema().indexesOf(by);
        this.sources = input.schema().indexesOf(wanted.stream().map(lagged::get).toList());
        this.previous = new PackBuilder(schema.select(wanted));
        wanted.forEach(name -> RowCodec.write(Column.nulls(schema.field(name).type(), 1), 0, scratch));
        this.nulls = scratch.toByteArray();
        this.lastValues = context.state("last values");
        this.given = input.shape().changing() ? new Given(new RowIdentity(input), context.state("given")) : null;
    }

    @Override
    public void accept(int port, RowPack rows, Output out) {
        Column[] groups = rows.columns(by);
        Column[] values = rows.columns(sources);
        for (int row = 0; row < rows.size(); row++) {
            byte[] taken;
            if (given != null && rows.isRetraction(row)) {
                taken = given.pop(rows, row);
            } else {
                taken = replaceLast(groups, values, row);
                if (given != null) {
                    given.push(rows, row, taken);
                }
            }
            RowCodec.read(new ByteReader(taken), previous, 0, sources.length);
            previous.endRow();
        }
        RowPack added = previous.build();
        List<Column> columns = new ArrayList<>(rows.columns());
        for (Field field : schema.fields().subList(columns.size(), schema.size())) {
            boolean wanted = added.schema().has(field.name());
            columns.add(wanted ? added.column(field.name()) : Column.nulls(field.type(), rows.size()));
        }
        out.emit(rows.withColumns(schema, columns));
    }

    private byte[] replaceLast(Column[] groups, Column[] values, int row) {
        byte[] group = RowCodec.write(groups, row, scratch.clear()).toByteArray();
        byte[] last = lastValues.get(group);
        lastValues.put(group, RowCodec.write(values, row, scratch.clear()).toByteArray());
        return last == null ? nulls : last;
    }

    /**
     * What each current row was given. Without a key a row can have copies, so each has a stack.
     *
     * <pre>
     * identity         → depth, the latest copy's values
     * identity, depth  → what the entry above held when it had that depth
     * </pre>
     */
    private record Given(RowIdentity identity, State stacks) {
        void push(RowPack rows, int row, byte[] values) {
            byte[] key = identity.of(rows, row);
            byte[] top = stacks.get(key);
            long depth = top == null ? 0 : new ByteReader(top).readUnsigned();
            if (top != null) {
                stacks.put(buried(key, depth), top);
            }
            stacks.put(
                    key,
                    new ByteWriter().writeUnsigned(depth + 1).writeSized(values).toByteArray());
        }

        byte[] pop(RowPack rows, int row) {
            byte[] key = identity.of(rows, row);
            ByteReader top = new ByteReader(Objects.requireNonNull(stacks.get(key)));
            long depth = top.readUnsigned();
            if (depth == 1) {
                stacks.remove(key);
            } else {
                byte[] below = buried(key, depth - 1);
                stacks.put(key, Objects.requireNonNull(stacks.get(below)));
                stacks.remove(below);
            }
            return top.readSized();
        }

        private static byte[] buried(byte[] key, long depth) {
            return new ByteWriter().write(key).writeUnsigned(depth).toByteArray();
        }
    }
}
