package dev.freshet.adsa.state;

import dev.freshet.engine.state.State.Entry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A sorted copy of all of a state's entries above some key, which rises to keep the copy small. It answers the scans of a
 * small state, and those for recent keys where keys count up. Seeking in RocksDB costs ten times as much.
 */
final class TopEntries {
    /** A node of the tree, and two arrays' headers. */
    private static final int OVERHEAD_BYTES = 80;

    private final NavigableMap<byte[], byte[]> entries = new TreeMap<>(Arrays::compareUnsigned);
    private final long limitBytes;
    private byte @Nullable [] floor;
    private long bytes;

    /** @param floor no key of the state is greater; null if it has none */
    TopEntries(byte @Nullable [] floor, long limitBytes) {
        this.floor = floor;
        this.limitBytes = limitBytes;
    }

    long sizeInBytes() {
        return bytes;
    }

    /** Whether it has every entry from this key on. */
    boolean covers(byte[] key) {
        return floor == null || Arrays.compareUnsigned(key, floor) > 0;
    }

    void set(byte[] key, byte @Nullable [] value) {
        if (covers(key)) {
            byte[] old = value == null ? entries.remove(key) : entries.put(key, value);
            bytes += sizeOf(key, value) - sizeOf(key, old);
            while (bytes > limitBytes) {
                floor = entries.firstKey();
                bytes -= sizeOf(floor, entries.remove(floor));
            }
        }
    }

    /** Entries that start with the prefix, from {@code first} on. */
    List<Entry> scan(byte[] prefix, byte[] first, int limit) {
        List<Entry> page = new ArrayList<>();
        for (Map.Entry<byte[], byte[]> entry : entries.tailMap(first, true).entrySet()) {
            if (page.size() == limit || !startsWith(entry.getKey(), prefix)) {
                break;
            }
            page.add(new Entry(entry.getKey(), entry.getValue()));
        }
        return page;
    }

    private static boolean startsWith(byte[] key, byte[] prefix) {
        return key.length >= prefix.length && Arrays.equals(key, 0, prefix.length, prefix, 0, prefix.length);
    }

    private static long sizeOf(byte[] key, byte @Nullable [] value) {
        return value == null ? 0 : (long) OVERHEAD_BYTES + key.length + value.length;
    }
}
