package dev.freshet.engine.flow.admission;

import dev.freshet.engine.operators.source.KeptColumns;
import dev.freshet.records.block.Changes;
import dev.freshet.records.block.Op;
import dev.freshet.records.block.Unchanged;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import java.util.BitSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;

/** Translates what a sender says is {@link Unchanged} into the {@link KeptColumns} of the source's own schema. */
final class UnchangedValues {
    private static final byte[] NO_KEY = {};

    private final Changes changes;
    private final Schema schema;
    /** The columns in which it matters: those that are stored, and those that a new row cannot do without. */
    private final BitSet keepable = new BitSet();

    private final BitSet leftOut = new BitSet();

    UnchangedValues(Changes changes, SourceSpec source, Set<String> wanted) {
        this.changes = changes;
        this.schema = source.schema();
        for (int column = 0; source.isKeyed() && column < schema.size(); column++) {
            Field field = schema.field(column);
            if (!source.key().contains(field.name()) && (wanted.contains(field.name()) || !field.nullable())) {
                keepable.set(column);
                leftOut.set(
                        column,
                        changes.unchanged().leftOutColumns()
                                && !changes.rows().schema().has(field.name()));
            }
        }
    }

    /** Whether the row's NULL in this column of the source stands for the stored value. */
    boolean keeps(int row, String column) {
        return kept(row).get(schema.indexOf(column));
    }

    /**
     * Each row's encoded {@link KeptColumns}; empty if no row has any.
     *
     * @param keyOf gives a row's key, or no bytes if the row was rejected
     */
    Optional<Column> encode(IntFunction<byte[]> keyOf) {
        int rows = changes.rows().size();
        if (rows == 0 || keepable.isEmpty()) {
            return Optional.empty();
        } else if (changes.unchanged().isUniform()) {
            return Optional.of(kept(0))
                    .filter(columns -> !columns.isEmpty())
                    .map(columns -> Column.constant(Type.BYTES, new KeptColumns(columns, NO_KEY).encode(), rows));
        }
        ColumnBuilder encoded = new ColumnBuilder(Type.BYTES, rows);
        for (int row = 0; row < rows; row++) {
            BitSet columns = kept(row);
            boolean moved = row > 0 && changes.unchanged().hasNewKey(row) && changes.op(row - 1) == Op.DELETE;
            encoded.append(
                    columns.isEmpty()
                            ? null
                            : new KeptColumns(columns, moved ? keyOf.apply(row - 1) : NO_KEY).encode());
        }
        return Optional.of(encoded.build());
    }

    private BitSet kept(int row) {
        Schema sent = changes.rows().schema();
        BitSet kept = (BitSet) leftOut.clone();
        BitSet marked = changes.unchanged().columns(row);
        for (int column = marked.nextSetBit(0);
                column >= 0 && column < sent.size();
                column = marked.nextSetBit(column + 1)) {
            String name = sent.field(column).name();
            if (schema.has(name)) {
                kept.set(schema.indexOf(name));
            }
        }
        kept.and(keepable);
        return kept;
    }
}
