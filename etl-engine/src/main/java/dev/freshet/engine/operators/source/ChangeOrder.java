package dev.freshet.engine.operators.source;

import dev.freshet.engine.expr.vector.ValueOrdering;
import dev.freshet.engine.state.State;
import dev.freshet.engine.step.OperatorContext;
import dev.freshet.engine.step.Relayout;
import dev.freshet.pipeline.NamingRules;
import dev.freshet.records.block.Snapshot;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.pack.RowCodec;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import org.jspecify.annotations.Nullable;

/**
 * Applies a source's {@code order_by}. It remembers the greatest value that each key has had in that column, also once
 * the key is deleted, so that an older change cannot bring it back.
 *
 * <pre>
 * key → the value, as {@link RowCodec} writes it; never NULL
 * </pre>
 */
final class ChangeOrder {
    private static final String STATE = "order";

    /** The index of the column in the source's rows. */
    final int column;

    private final Field field;
    private final RowImageStore images;
    private final State greatest;
    private final ColumnBuilder decoded;
    private final ByteWriter scratch = new ByteWriter();

    ChangeOrder(String columnName, RowImageStore images, OperatorContext context) {
        this.column = context.schema().indexOf(columnName);
        this.field = context.schema().field(column);
        this.images = images;
        this.greatest = context.state(STATE);
        this.decoded = new ColumnBuilder(field.type(), 1);
    }

    /** The values carry over while the column stays the same. Those of another column would mean nothing. */
    static void reshape(Relayout values, OperatorContext context) {
        if (values.changesNothing()) {
            return;
        } else if (values.kept().isEmpty()) {
            context.state(STATE).clear();
        } else {
            context.state(STATE).replaceAll(values::apply);
        }
    }

    Schema layout() {
        return Schema.of(field);
    }

    /**
     * The key's greatest value, or null if it has had none. A row that was adopted, or stored before the source had
     * this order, has the value in its image. An adopted row's {@code _source_time} is made up, and so does not count.
     */
    byte @Nullable [] last(byte[] key, byte @Nullable [] image) {
        byte[] known = greatest.get(key);
        return known != null || image == null || isBySourceTime() ? known : images.value(image, column);
    }

    /**
     * Of two changes with equal values the later one wins, so neither counts as older. A change with no value is never
     * older.
     */
    boolean isOlder(Column values, int row, byte @Nullable [] last) {
        if (last == null || values.isNull(row)) {
            return false;
        }
        RowCodec.read(new ByteReader(last), decoded);
        return ValueOrdering.compare(values, row, decoded.lend(), 0) < 0;
    }

    /** Notes a change that has been applied. One with no value leaves the key at its last. */
    void advance(byte[] key, Column values, int row, byte @Nullable [] last) {
        if (!values.isNull(row)) {
            greatest.put(key, RowCodec.write(values, row, scratch.clear()).toByteArray());
        } else if (last != null) {
            greatest.put(key, last);
        }
    }

    /** The value of the deletes by which a snapshot removes the keys that it lacks: the time that it is of, if any. */
    Column valueOfDeletes(Snapshot snapshot) {
        return isBySourceTime()
                ? Column.constant(Type.INSTANT, snapshot.asOf().orElse(null), 1)
                : Column.nulls(field.type(), 1);
    }

    private boolean isBySourceTime() {
        return field.name().equals(NamingRules.SOURCE_TIME);
    }
}
