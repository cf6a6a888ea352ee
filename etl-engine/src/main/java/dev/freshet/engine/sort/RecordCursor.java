package dev.freshet.engine.sort;

import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.LittleEndian;
import java.util.Arrays;

/**
 * Walks over records where they lie. What it shows holds until the next move. A record never outlives its process, so
 * the layout has no version:
 *
 * <pre>
 * record = key length (int), value length (int), key, value
 * </pre>
 */
public abstract class RecordCursor {
    static final int HEADER_BYTES = 2 * Integer.BYTES;

    private byte[] bytes = {};
    private int start;
    private int keyEnd;
    private int end;

    RecordCursor() {}

    /** Moves to the next record, or to the first. False once there is none. */
    public abstract boolean next();

    public final ByteReader key() {
        return new ByteReader(bytes, start, keyEnd);
    }

    public final ByteReader value() {
        return new ByteReader(bytes, keyEnd, end);
    }

    public final boolean hasKey(ByteWriter key) {
        return Arrays.equals(bytes, start, keyEnd, key.array(), 0, key.size());
    }

    /** Replaces the writer's content with the key. */
    public final ByteWriter copyKeyTo(ByteWriter key) {
        return key.clear().write(bytes, start, keyEnd);
    }

    static void write(ByteWriter record, int keyLength, ByteWriter out) {
        out.writeInt(keyLength).writeInt(record.size() - keyLength).write(record.array(), 0, record.size());
    }

    /** The size, with its header, of the record that starts there. */
    static int sizeAt(byte[] records, int at) {
        return HEADER_BYTES + LittleEndian.getInt(records, at) + LittleEndian.getInt(records, at + Integer.BYTES);
    }

    /** Orders two records by the unsigned bytes of their keys. */
    static int compare(byte[] these, int one, byte[] those, int other) {
        int from = one + HEADER_BYTES;
        int otherFrom = other + HEADER_BYTES;
        return Arrays.compareUnsigned(
                these,
                from,
                from + LittleEndian.getInt(these, one),
                those,
                otherFrom,
                otherFrom + LittleEndian.getInt(those, other));
    }

    /** The first eight bytes of a record's key, as a number that sorts as they do. It settles most comparisons. */
    static long prefixAt(byte[] records, int at) {
        int length = Math.min(Long.BYTES, LittleEndian.getInt(records, at));
        long prefix = 0;
        for (int i = 0; i < length; i++) {
            prefix |= (records[at + HEADER_BYTES + i] & 0xFFL) << (Long.SIZE - Byte.SIZE * (i + 1));
        }
        return prefix ^ Long.MIN_VALUE;
    }

    final void show(byte[] records, int at) {
        bytes = records;
        start = at + HEADER_BYTES;
        keyEnd = start + LittleEndian.getInt(records, at);
        end = at + sizeAt(records, at);
    }

    final void show(RecordCursor other) {
        show(other.bytes, other.start - HEADER_BYTES);
    }

    final long prefix() {
        return prefixAt(bytes, start - HEADER_BYTES);
    }

    final int compareKeys(RecordCursor other) {
        return compare(bytes, start - HEADER_BYTES, other.bytes, other.start - HEADER_BYTES);
    }

    final void copyTo(ByteWriter out) {
        out.write(bytes, start - HEADER_BYTES, end);
    }
}
