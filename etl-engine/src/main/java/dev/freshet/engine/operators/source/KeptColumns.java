package dev.freshet.engine.operators.source;

import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * The columns in which a change to a keyed source keeps the stored values. On the way to the source's operator, a pack
 * that has such changes carries this in one more column, after all others.
 */
public final class KeptColumns {
    /** No column of a pipeline can have a name that starts with a line end. */
    private static final Field FIELD = new Field("\nkept", Type.BYTES, true);

    final BitSet columns;
    final byte[] formerKey;

    /**
     * Takes the columns by their indexes in the source's schema.
     *
     * @param formerKey the key, as {@link dev.freshet.records.pack.RowCodec} writes it, that the change just before this
     *     one deletes, if the values are stored under that; else empty
     */
    public KeptColumns(BitSet columns, byte[] formerKey) {
        this.columns = columns;
        this.formerKey = formerKey;
    }

    public byte[] encode() {
        return new ByteWriter()
                .writeSized(columns.toByteArray())
                .writeSized(formerKey)
                .toByteArray();
    }

    static KeptColumns read(Column encoded, int row) {
        ByteReader in = new ByteReader(encoded.bytes(), encoded.start(row), encoded.end(row));
        return new KeptColumns(BitSet.valueOf(in.readSized()), in.readSized());
    }

    public static Schema addTo(Schema schema) {
        List<Field> fields = new ArrayList<>(schema.fields());
        fields.add(FIELD);
        return new Schema(fields);
    }

    /** {@code encoded} is NULL for a row that keeps nothing. */
    public static RowPack addTo(RowPack rows, Column encoded) {
        List<Column> columns = new ArrayList<>(rows.columns());
        columns.add(encoded);
        return rows.withColumns(addTo(rows.schema()), columns);
    }

    public static boolean areIn(RowPack rows) {
        return rows.schema().has(FIELD.name());
    }

    /** All NULL if the pack does not carry the column. */
    static Column of(RowPack rows) {
        return areIn(rows) ? rows.column(FIELD.name()) : Column.nulls(Type.BYTES, rows.size());
    }

    static RowPack removeFrom(RowPack rows, Schema source) {
        return areIn(rows) ? rows.withColumns(source, rows.columns().subList(0, source.size())) : rows;
    }
}
