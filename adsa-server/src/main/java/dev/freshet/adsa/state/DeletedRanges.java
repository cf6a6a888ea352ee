package dev.freshet.adsa.state;

import java.util.Arrays;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Ranges of keys in which RocksDB is known to hold nothing but tombstones. It walks through those one by one until a
 * compaction drops them, so without this a scan after each delete would make a run of deletes quadratic.
 *
 * <p>A range includes its start and not its end, and no two overlap. Forgetting one costs only another walk.
 */
final class DeletedRanges {
    /** A node of the tree, and two arrays' headers. */
    private static final int OVERHEAD_BYTES = 80;

    private final NavigableMap<byte[], byte[]> ends = new TreeMap<>(Arrays::compareUnsigned);
    private final long limitBytes;
    private long bytes;

    DeletedRanges(long limitBytes) {
        this.limitBytes = limitBytes;
    }

    /** The end of the range that holds this key, or null if none does. */
    byte @Nullable [] endOfRangeAt(byte[] key) {
        Map.Entry<byte[], byte[]> range = rangeAt(key);
        return range == null ? null : range.getValue();
    }

    /** The start of the first range after this key, or null. */
    byte @Nullable [] nextStart(byte[] key) {
        return ends.higherKey(key);
    }

    /** Merges the range with all that it touches. */
    void add(byte[] start, byte[] end) {
        byte[] first = start;
        byte[] last = end;
        for (Map.Entry<byte[], byte[]> range = ends.floorEntry(last);
                range != null && Arrays.compareUnsigned(range.getValue(), first) >= 0;
                range = ends.floorEntry(last)) {
            first = Arrays.compareUnsigned(range.getKey(), first) < 0 ? range.getKey() : first;
            last = Arrays.compareUnsigned(range.getValue(), last) > 0 ? range.getValue() : last;
            remove(range);
        }
        makeRoom();
        put(first, last);
    }

    /** Cuts a key that has been given a value out of its range. */
    void exclude(byte[] key) {
        Map.Entry<byte[], byte[]> range = rangeAt(key);
        if (range != null) {
            remove(range);
            makeRoom();
            put(range.getKey(), key);
            put(UnsignedKeys.next(key), range.getValue());
        }
    }

    private Map.@Nullable Entry<byte[], byte[]> rangeAt(byte[] key) {
        Map.Entry<byte[], byte[]> range = ends.floorEntry(key);
        return range != null && Arrays.compareUnsigned(key, range.getValue()) < 0 ? range : null;
    }

    private void put(byte[] start, byte[] end) {
        if (Arrays.compareUnsigned(start, end) < 0) {
            ends.put(start, end);
            bytes += OVERHEAD_BYTES + start.length + end.length;
        }
    }

    private void remove(Map.Entry<byte[], byte[]> range) {
        ends.remove(range.getKey());
        bytes -= OVERHEAD_BYTES + range.getKey().length + range.getValue().length;
    }

    private void makeRoom() {
        if (bytes > limitBytes) {
            ends.clear();
            bytes = 0;
        }
    }
}
