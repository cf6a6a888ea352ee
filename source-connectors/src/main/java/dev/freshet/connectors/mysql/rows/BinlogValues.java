package dev.freshet.connectors.mysql.rows;

import static dev.freshet.connectors.mysql.rows.BinlogNumbers.bigEndian;
import static dev.freshet.connectors.mysql.rows.BinlogNumbers.littleEndian;
import static dev.freshet.connectors.mysql.rows.BinlogNumbers.print;

import dev.freshet.connectors.mysql.schema.TableColumn;
import dev.freshet.connectors.mysql.schema.TableColumn.Kind;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.DamagedBytesException;
import java.nio.ByteBuffer;
import java.util.UUID;

/**
 * The values of row events, printed as the server would. The binlog library's own reader makes objects of them and
 * loses some on the way: zero dates, negative times, the sign of unsigned numbers.
 */
final class BinlogValues {
    static final int TINY = 1;
    static final int SHORT = 2;
    static final int LONG = 3;
    static final int FLOAT = 4;
    static final int DOUBLE = 5;
    static final int OLD_TIMESTAMP = 7;
    static final int LONGLONG = 8;
    static final int INT24 = 9;
    static final int DATE = 10;
    static final int OLD_TIME = 11;
    static final int OLD_DATETIME = 12;
    static final int YEAR = 13;
    static final int VARCHAR = 15;
    static final int BIT = 16;
    static final int TIMESTAMP = 17;
    static final int DATETIME = 18;
    static final int TIME = 19;
    static final int COMPRESSED_BLOB = 140;
    static final int COMPRESSED_VARCHAR = 141;
    static final int VECTOR = 242;
    static final int JSON = 245;
    static final int DECIMAL = 246;
    static final int ENUM = 247;
    static final int SET = 248;
    static final int BLOB = 252;
    static final int STRING = 254;
    static final int GEOMETRY = 255;

    private static final int UUID_BYTES = 16;

    private BinlogValues() {}

    /** Whether values of this type are what the catalog's column would hold. */
    static boolean fit(int type, Kind kind) {
        return switch (type) {
            case TINY, SHORT, INT24, LONG, LONGLONG -> kind == Kind.INTEGER;
            case DECIMAL -> kind == Kind.DECIMAL;
            case FLOAT -> kind == Kind.FLOAT;
            case DOUBLE -> kind == Kind.DOUBLE;
            case BIT -> kind == Kind.BIT;
            case YEAR -> kind == Kind.YEAR;
            case DATE -> kind == Kind.DATE;
            case DATETIME -> kind == Kind.DATETIME;
            case TIMESTAMP -> kind == Kind.TIMESTAMP;
            case TIME -> kind == Kind.TIME;
            case ENUM -> kind == Kind.ENUM;
            case SET -> kind == Kind.SET;
            case JSON -> kind == Kind.JSON;
            case STRING -> kind == Kind.TEXT || kind == Kind.BINARY || kind == Kind.UUID;
            case VARCHAR, BLOB, GEOMETRY, VECTOR -> kind == Kind.TEXT || kind == Kind.BLOB;
            default -> false;
        };
    }

    /** Reads what stands before the value, and returns how many bytes the value has. */
    static int length(int type, int meta, ByteReader in) {
        return switch (type) {
            case TINY, YEAR -> 1;
            case SHORT -> 2;
            case INT24, DATE, OLD_TIME -> 3;
            case LONG, FLOAT, OLD_TIMESTAMP -> 4;
            case LONGLONG, DOUBLE, OLD_DATETIME -> 8;
            case TIME -> 3 + (meta + 1) / 2;
            case TIMESTAMP -> 4 + (meta + 1) / 2;
            case DATETIME -> 5 + (meta + 1) / 2;
            case BIT -> (meta >> 8) + ((meta & 0xFF) + 7) / 8;
            case ENUM, SET -> meta;
            case DECIMAL -> PackedDecimal.length(meta & 0xFF, meta >> 8);
            case STRING, VARCHAR, COMPRESSED_VARCHAR -> (int) littleEndian(in, meta > 255 ? 2 : 1);
            case BLOB, COMPRESSED_BLOB, GEOMETRY, JSON, VECTOR -> (int) littleEndian(in, meta);
            default -> throw new DamagedBytesException("a column has the unknown type " + type);
        };
    }

    static void read(int type, int meta, TableColumn column, ByteReader in, ByteWriter out) {
        int length = length(type, meta, in);
        switch (column.kind()) {
            case INTEGER -> {
                long bits = littleEndian(in, length);
                print(column.unsigned() ? bits : BinlogNumbers.signed(bits, length), column.unsigned(), out);
            }
            case ENUM, SET -> print(littleEndian(in, length), true, out);
            case BIT -> print(bigEndian(in, length), true, out);
            case YEAR -> {
                int year = in.readByte();
                print(year == 0 ? 0 : 1900 + year, true, out);
            }
            case FLOAT -> out.write(Float.toString(Float.intBitsToFloat(in.readInt()) + 0f));
            case DOUBLE -> out.write(Double.toString(Double.longBitsToDouble(in.readLong()) + 0d));
            case DECIMAL -> PackedDecimal.print(meta & 0xFF, meta >> 8, in, out);
            case DATE -> PackedTimes.date(in, out);
            case DATETIME -> PackedTimes.dateTime(meta, in, out);
            case TIMESTAMP -> PackedTimes.timestamp(meta, in, out);
            case TIME -> PackedTimes.time(meta, in, out);
            case JSON -> BinaryJson.print(in.array(), in.skip(length), in.position(), out);
            case UUID -> {
                ByteBuffer bits = ByteBuffer.allocate(UUID_BYTES);
                bits.put(in.array(), in.skip(length), Math.min(length, UUID_BYTES));
                out.write(new UUID(bits.getLong(0), bits.getLong(Long.BYTES)).toString());
            }
            default -> {
                out.write(in.array(), in.skip(length), in.position());
                // The zeros that pad a BINARY are not logged.
                for (int written = length; written < column.places(); written++) {
                    out.writeByte(0);
                }
            }
        }
    }
}
