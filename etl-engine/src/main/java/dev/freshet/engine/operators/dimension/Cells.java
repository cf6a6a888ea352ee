package dev.freshet.engine.operators.dimension;

import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowCodec;
import dev.freshet.records.type.Limits;
import dev.freshet.records.type.Type;
import java.util.Arrays;

/** A dimension's values in one version, each as {@link RowCodec} writes it, so that they compare and copy as bytes. */
final class Cells {
    static final byte[] NULL =
            RowCodec.write(Column.nulls(Type.INT, 1), 0, new ByteWriter()).toByteArray();

    private final byte[][] values;

    Cells(byte[][] values) {
        this.values = values;
    }

    static Cells read(ByteReader in) {
        byte[][] values = new byte[in.readCount(Limits.MAX_COLUMNS, "columns")][];
        Arrays.setAll(values, i -> in.readSized());
        return new Cells(values);
    }

    void write(ByteWriter out) {
        out.writeUnsigned(values.length);
        for (byte[] value : values) {
            out.writeSized(value);
        }
    }

    int size() {
        return values.length;
    }

    byte[] get(int index) {
        return values[index];
    }

    boolean sameAs(Cells other) {
        return Arrays.deepEquals(values, other.values);
    }

    boolean differ(Cells other, int[] indexes) {
        for (int index : indexes) {
            if (!Arrays.equals(values[index], other.values[index])) {
                return true;
            }
        }
        return false;
    }

    /** A copy that has the other's values at these indexes. */
    Cells taking(Cells other, int[] indexes) {
        byte[][] copy = values.clone();
        for (int index : indexes) {
            copy[index] = other.values[index];
        }
        return new Cells(copy);
    }

    /** A copy with one value replaced. */
    Cells with(int index, byte[] value) {
        byte[][] copy = values.clone();
        copy[index] = value;
        return new Cells(copy);
    }
}
