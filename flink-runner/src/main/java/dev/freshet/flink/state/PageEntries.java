package dev.freshet.flink.state;

import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import java.util.Arrays;

/**
 * The entries of one page, in the order of their keys, in three flat arrays.
 *
 * <pre>
 * page = version (1), count, then for each entry: key (sized), value (sized)
 * </pre>
 */
final class PageEntries {
    private static final int VERSION = 1;

    private byte[] bytes;
    /** Where each key starts, and then where the last value ends. */
    private int[] keyStarts;

    private int[] valueStarts;
    private int size;

    PageEntries(int expectedEntries, int expectedBytes) {
        this.bytes = new byte[expectedBytes];
        this.keyStarts = new int[expectedEntries + 1];
        this.valueStarts = new int[expectedEntries + 1];
    }

    static PageEntries decode(byte[] page) {
        ByteReader in = new ByteReader(page);
        in.readVersion(VERSION, "a page of state");
        int count = in.readCount(in.remaining(), "entries in a page");
        PageEntries entries = new PageEntries(count, page.length);
        for (int at = 0; entries.size < count; entries.keyStarts[++entries.size] = at) {
            at = entries.readRun(in, at);
            entries.valueStarts[entries.size] = at;
            at = entries.readRun(in, at);
        }
        in.expectEnd();
        return entries;
    }

    byte[] encode() {
        ByteWriter out =
                new ByteWriter(8 + contentBytes() + 2 * size).writeByte(VERSION).writeUnsigned(size);
        for (int i = 0; i < size; i++) {
            out.writeUnsigned(valueStarts[i] - (long) keyStarts[i]).write(bytes, keyStarts[i], valueStarts[i]);
            out.writeUnsigned(keyStarts[i + 1] - (long) valueStarts[i]).write(bytes, valueStarts[i], keyStarts[i + 1]);
        }
        return out.toByteArray();
    }

    int size() {
        return size;
    }

    int contentBytes() {
        return keyStarts[size];
    }

    long heapBytes() {
        return bytes.length + 2L * Integer.BYTES * keyStarts.length;
    }

    /** The key's index, or else the complement of the index that it would get. */
    int find(byte[] key) {
        int low = 0;
        for (int high = size - 1; low <= high; ) {
            int middle = (low + high) >>> 1;
            int order = Arrays.compareUnsigned(bytes, keyStarts[middle], valueStarts[middle], key, 0, key.length);
            if (order == 0) {
                return middle;
            } else if (order < 0) {
                low = middle + 1;
            } else {
                high = middle - 1;
            }
        }
        return ~low;
    }

    byte[] key(int index) {
        return Arrays.copyOfRange(bytes, keyStarts[index], valueStarts[index]);
    }

    byte[] value(int index) {
        return Arrays.copyOfRange(bytes, valueStarts[index], keyStarts[index + 1]);
    }

    void replace(int index, byte[] value) {
        shift(index + 1, value.length - (keyStarts[index + 1] - valueStarts[index]));
        System.arraycopy(value, 0, bytes, valueStarts[index], value.length);
    }

    void insert(int index, byte[] key, byte[] value) {
        if (size + 1 == keyStarts.length) {
            keyStarts = Arrays.copyOf(keyStarts, 2 * keyStarts.length);
            valueStarts = Arrays.copyOf(valueStarts, keyStarts.length);
        }
        System.arraycopy(keyStarts, index, keyStarts, index + 1, size + 1 - index);
        System.arraycopy(valueStarts, index, valueStarts, index + 1, size - index);
        size++;
        shift(index + 1, key.length + value.length);
        valueStarts[index] = keyStarts[index] + key.length;
        System.arraycopy(key, 0, bytes, keyStarts[index], key.length);
        System.arraycopy(value, 0, bytes, valueStarts[index], value.length);
    }

    void remove(int index) {
        shift(index + 1, keyStarts[index] - keyStarts[index + 1]);
        System.arraycopy(keyStarts, index + 1, keyStarts, index, size - index);
        System.arraycopy(valueStarts, index + 1, valueStarts, index, size - index);
        size--;
    }

    /** A copy of the entries from one index up to another. */
    PageEntries slice(int from, int to) {
        int start = keyStarts[from];
        PageEntries part = new PageEntries(to - from, keyStarts[to] - start);
        System.arraycopy(bytes, start, part.bytes, 0, part.bytes.length);
        for (int i = from; i <= to; i++) {
            part.keyStarts[i - from] = keyStarts[i] - start;
            part.valueStarts[i - from] = valueStarts[i] - start;
        }
        part.size = to - from;
        return part;
    }

    /** Moves the entries from this one on by so many bytes. */
    private void shift(int index, int distance) {
        if (distance == 0) {
            return;
        }
        int end = contentBytes();
        if (end + distance > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(end + distance, bytes.length * 3 / 2));
        }
        System.arraycopy(bytes, keyStarts[index], bytes, keyStarts[index] + distance, end - keyStarts[index]);
        for (int i = index; i <= size; i++) {
            keyStarts[i] += distance;
            valueStarts[i] += distance;
        }
    }

    private int readRun(ByteReader in, int at) {
        int start = in.skip(in.readCount(in.remaining(), "bytes in a page"));
        System.arraycopy(in.array(), start, bytes, at, in.position() - start);
        return at + in.position() - start;
    }
}
