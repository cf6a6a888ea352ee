package dev.freshet.engine.operators.dimension;

import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowCodec;
import dev.freshet.records.type.Limits;
import dev.freshet.records.type.Type;
import java.util.Arrays;

/** A dimension's values in one version, each as {@link RowCodec} writes it, so that they compare and copy as bytes. */
public final class VersionCells {
    public static final byte[] NULL =
            RowCodec.write(Column.nulls(Type.INT, 1), 0, new ByteWriter()).toByteArray();

    private final byte[][] values;

    VersionCells(byte[][] values) {
        this.values = values;
    }

    static VersionCells read(ByteReader in) {
        byte[][] values = new byte[in.readCount(Limits.MAX_COLUMNS, "columns")][];
        Arrays.setAll(values, i -> in.readSized());
        return new VersionCells(values);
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

    boolean sameAs(VersionCells other) {
        return Arrays.deepEquals(values, other.values);
    }

    boolean differ(VersionCells other, int[] indexes) {
        for (int index : indexes) {
            if (!Arrays.equals(values[index], other.values[index])) {
                return true;
            }
        }
        return false;
    }

    /** A copy that has the other's values at these indexes. */
    VersionCells taking(VersionCells other, int[] indexes) {
        byte[][] copy = values.clone();
        for (int index : indexes) {
            copy[index] = other.values[index];
        }
        return new VersionCells(copy);
    }

    /** A copy with one value replaced. */
    VersionCells with(int index, byte[] value) {
        byte[][] copy = values.clone();
        copy[index] = value;
        return new VersionCells(copy);
    }
}
