package dev.freshet.records.pack;

import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.DamagedBytesException;
import dev.freshet.records.bytes.LittleEndian;
import dev.freshet.records.type.Type;
import java.util.List;

/**
 * Single rows as bytes, for keys and for stored state. Two rows of like types are equal exactly when their bytes are.
 * An int and a bigint are alike, and so are all text types, and decimals of one scale. Longs sort as their bytes do, so
 * keys that count up are appended to stored state rather than scattered over it; other values do not sort.
 *
 * <pre>
 * value = 0                    NULL
 *       | 9 - n, n bytes       a negative long, big-endian, less its leading FF bytes
 *       | 10 + n, n bytes      any other long, less its leading zero bytes
 *       | 19 + length, bytes   a variable-width value or a wide decimal
 * </pre>
 */
public final class RowCodec {
    private static final int NULL = 0;
    private static final int MINUS_ONE = 9;
    private static final int ZERO = 10;
    private static final int RUN = 19;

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
        long value = column.getLong(row);
        int length = Long.BYTES - Long.numberOfLeadingZeros(value < 0 ? ~value : value) / Byte.SIZE;
        int at = out.reserve(1 + Long.BYTES);
        out.array()[at] = (byte) (value < 0 ? MINUS_ONE - length : ZERO + length);
        LittleEndian.putLong(out.array(), at + 1, Long.reverseBytes(value << (Long.SIZE - length * Byte.SIZE)));
        out.truncate(at + 1 + length);
        return out;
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
        } else if (tag > NULL && tag < RUN && !column.type().isVariableWidth()) {
            long value = tag < ZERO ? -1 : 0;
            for (long left = tag < ZERO ? MINUS_ONE - tag : tag - ZERO; left > 0; left--) {
                value = value << Byte.SIZE | in.readByte();
            }
            column.putLong(value);
        } else if (tag < RUN
                || !(column.type().isVariableWidth() || column.type().kind() == Type.Kind.DECIMAL)) {
            throw new DamagedBytesException("a stored value is not of type " + column.type());
        } else {
            int start = in.skip(tag - RUN);
            column.putBytes(in.array(), start, in.position());
        }
    }

    /** Whether the next value is NULL. It is left to be read. */
    public static boolean isNull(ByteReader in) {
        return in.remaining() > 0 && in.array()[in.position()] == NULL;
    }

    /** Passes over one value, of any type. */
    public static void skip(ByteReader in) {
        long tag = in.readUnsigned();
        in.skip(tag == NULL ? 0 : tag < ZERO ? MINUS_ONE - tag : tag < RUN ? tag - ZERO : tag - RUN);
    }
}
