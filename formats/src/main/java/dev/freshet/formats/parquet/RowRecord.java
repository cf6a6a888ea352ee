package dev.freshet.formats.parquet;

import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.LittleEndian;
import dev.freshet.records.type.Limits;
import org.jspecify.annotations.Nullable;

/**
 * How one row lies in the stream of a file's records. Senders store hashes of that stream, so this must not change.
 *
 * <pre>
 * size of the record       4 bytes
 * for each column          1 byte, 0 for NULL; then a long, or the start and the end of its text in the record
 * the texts
 * </pre>
 *
 * Numbers are little-endian. A row that is too long has only its size.
 */
final class RowRecord {
    private static final int SIZE_BYTES = Integer.BYTES;
    private static final int COLUMN_BYTES = 1 + Long.BYTES;

    private RowRecord() {}

    /** Returns where the record starts. Every column must then be put. */
    static int begin(ByteWriter out, int columns) {
        return out.reserve(SIZE_BYTES + columns * COLUMN_BYTES);
    }

    static void putNull(ByteWriter out, int record, int column) {
        put(out, record, column, 0, 0);
    }

    static void putLong(ByteWriter out, int record, int column, long value) {
        put(out, record, column, 1, value);
    }

    /** The start counts from that of the record. */
    static void putText(ByteWriter out, int record, int column, long start, long end) {
        putLong(out, record, column, start | (end << Integer.SIZE));
    }

    /** The texts are null if they are known to be too long. */
    static void end(ByteWriter out, int record, byte @Nullable [] texts) {
        if (texts == null || out.size() - record + texts.length > Limits.MAX_ROW_BYTES) {
            out.truncate(record + SIZE_BYTES);
        } else {
            out.write(texts);
        }
        LittleEndian.putInt(out.array(), record, out.size() - record);
    }

    /** If too little of the record is there to tell, a size that reaches past {@code to}. */
    static int size(byte[] bytes, int record, int to) {
        return to - record < SIZE_BYTES ? SIZE_BYTES : LittleEndian.getInt(bytes, record);
    }

    static boolean isTooLong(byte[] bytes, int record) {
        return LittleEndian.getInt(bytes, record) == SIZE_BYTES;
    }

    static boolean isNull(byte[] bytes, int record, int column) {
        return bytes[placeOf(record, column)] == 0;
    }

    static long getLong(byte[] bytes, int record, int column) {
        return LittleEndian.getLong(bytes, placeOf(record, column) + 1);
    }

    static int textStart(byte[] bytes, int record, int column) {
        return record + (int) getLong(bytes, record, column);
    }

    static int textEnd(byte[] bytes, int record, int column) {
        return record + (int) (getLong(bytes, record, column) >>> Integer.SIZE);
    }

    private static void put(ByteWriter out, int record, int column, int present, long value) {
        out.array()[placeOf(record, column)] = (byte) present;
        LittleEndian.putLong(out.array(), placeOf(record, column) + 1, value);
    }

    private static int placeOf(int record, int column) {
        return record + SIZE_BYTES + column * COLUMN_BYTES;
    }
}
