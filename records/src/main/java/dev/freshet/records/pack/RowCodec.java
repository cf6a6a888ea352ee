package dev.freshet.records.pack;

import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.DamagedBytesException;
import dev.freshet.records.type.Type;
import java.util.List;

/**
 * Single rows as bytes, for keys and for stored state. Two rows of like types are equal exactly when their bytes are;
 * the bytes do not sort as the values do. An int and a bigint are alike, and so are all text types, and decimals of
 * one scale.
 *
 * <pre>
 * value = 0                  NULL
 *       | 1, signed          a long
 *       | 2 + length, bytes  a variable-width value or a wide decimal
 * </pre>
 */
public final class RowCodec {
    private static final int NULL = 0;
    private static final int LONG = 1;
    private static final int RUN = 2;

    private RowCodec() {}

    public static ByteWriter write(Column[] columns, int row, ByteWriter out) {
        for (Column column : columns) {
            write(column, row, out);
        }
        return out;
    }

    public static ByteWriter write(RowPack pack, int row, ByteWriter out) {
        List<Column> columns = pack.columns();
        for (int i = 0; i < columns.size(); i++) {
            write(columns.get(i), row, out);
        }
        return out;
    }

    public static ByteWriter write(Column column, int row, ByteWriter out) {
        if (column.isNull(row)) {
            return out.writeByte(NULL);
        } else if (column.type().isVariableWidth() || column.isWide(row)) {
            int start = column.start(row);
            int end = column.end(row);
            return out.writeUnsigned(RUN + (long) (end - start)).write(column.bytes(), start, end);
        }
        return out.writeByte(LONG).writeSigned(column.getLong(row));
    }

    /** Gives one value each to the builder's columns from {@code from} up to {@code to}, and leaves the row open. */
    public static void read(ByteReader in, PackBuilder pack, int from, int to) {
        for (int i = from; i < to; i++) {
            read(in, pack.column(i));
        }
    }

    public static void read(ByteReader in, ColumnBuilder column) {
        long tag = in.readUnsigned();
        if (tag == NULL) {
            column.appendNull();
        } else if (tag == LONG && !column.type().isVariableWidth()) {
            column.putLong(in.readSigned());
        } else if (tag == LONG
                || !(column.type().isVariableWidth() || column.type().kind() == Type.Kind.DECIMAL)) {
            throw new DamagedBytesException("a stored value is not of type " + column.type());
        } else {
            int start = in.skip(tag - RUN);
            column.putBytes(in.array(), start, in.position());
        }
    }
}
