package dev.freshet.adsa.state;

import dev.freshet.engine.state.State;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.Digest;
import dev.freshet.records.bytes.KeyIndex;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One state's write-back cache. Entries lie in a few flat arrays, so the garbage collector has nothing to trace, and
 * they leave all at once: keys that are hot come straight back from RocksDB's write buffer.
 *
 * <p>In RocksDB a key follows eight bytes that stand for the state's name.
 */
final class CachedState implements State {
    private static final int ABSENT = -1;
    private static final int BATCH_ENTRIES = 4_096;
    /** The hash table's and the arrays' share of an entry, with room for their doubling. */
    private static final int ENTRY_BYTES = 48;

    private final long namespace;
    private final RocksStore disk;
    private final CacheBudget budget;
    private final ByteWriter scratch = new ByteWriter();
    private Entries entries = new Entries();
    /** No key on disk is greater, so a key that counts up is known to be new without a read. Null while there is none. */
    private byte @Nullable [] greatestStored;

    CachedState(String name, RocksStore disk, CacheBudget budget) {
        // Clearing the top bit leaves room above every key for the end of a scan.
        this.namespace = Digest.fingerprint(name) & ~0x80L;
        this.disk = disk;
        this.budget = budget;
        byte[] first = stored(new byte[0]).toByteArray();
        this.greatestStored = disk.isEmpty() ? null : disk.lastKey(first, successor(first), Long.BYTES);
    }

    @Override
    public byte @Nullable [] get(byte[] key) {
        byte[] value;
        synchronized (this) {
            int number = entries.keys.find(key, key.length);
            if (number != KeyIndex.ABSENT) {
                return entries.value(number);
            }
            value = isBeyondStored(key) ? null : disk.get(stored(key).array(), scratch.size());
            if (value == null) {
                return null;
            }
            entries.set(key, value);
        }
        budget.charge(ENTRY_BYTES + key.length + value.length);
        return value;
    }

    @Override
    public void put(byte[] key, byte[] value) {
        change(key, value);
    }

    @Override
    public void remove(byte[] key) {
        change(key, null);
    }

    @Override
    public synchronized List<Entry> scan(byte[] prefix, byte @Nullable [] after, int limit) {
        writeBack();
        if (isBeyondStored(prefix) || limit == 0) {
            return List.of();
        }
        boolean resumed = after != null && Arrays.compareUnsigned(after, prefix) >= 0;
        byte[] first = (after != null && resumed ? stored(after).writeByte(0) : stored(prefix)).toByteArray();
        return disk.scan(first, successor(stored(prefix).toByteArray()), limit, Long.BYTES);
    }

    synchronized long sizeInBytes() {
        return entries.bytes;
    }

    synchronized void writeBack() {
        long[] dirty = entries.dirtyInKeyOrder();
        for (int first = 0; first < dirty.length; first += BATCH_ENTRIES) {
            write(dirty, first, Math.min(dirty.length, first + BATCH_ENTRIES));
        }
        entries.markAllClean();
    }

    /** Writes back and forgets everything. Returns the bytes that it frees. */
    synchronized long evict() {
        writeBack();
        long freed = entries.bytes;
        entries = new Entries();
        return freed;
    }

    private void write(long[] numbers, int from, int to) {
        List<RocksStore.Write> writes = new ArrayList<>(to - from);
        for (int i = from; i < to; i++) {
            int number = (int) numbers[i];
            byte[] key = entries.keys.key(number);
            greatestStored = isBeyondStored(key) ? key : greatestStored;
            writes.add(new RocksStore.Write(stored(key).toByteArray(), entries.value(number)));
        }
        disk.write(writes);
    }

    private void change(byte[] key, byte @Nullable [] value) {
        long grown;
        synchronized (this) {
            long before = entries.bytes;
            entries.markDirty(entries.set(key, value));
            grown = entries.bytes - before;
        }
        // Outside the lock, because the budget may evict another state, whose thread may be evicting this one.
        budget.charge(grown);
    }

    private boolean isBeyondStored(byte[] key) {
        return greatestStored == null || Arrays.compareUnsigned(key, greatestStored) > 0;
    }

    private ByteWriter stored(byte[] key) {
        return scratch.clear().writeLong(namespace).write(key);
    }

    /** The least key that follows all keys with this prefix. */
    private static byte[] successor(byte[] prefix) {
        int length = prefix.length;
        while (prefix[length - 1] == (byte) 0xFF) {
            length--;
        }
        byte[] end = Arrays.copyOf(prefix, length);
        end[length - 1]++;
        return end;
    }

    private static final class Entries {
        final KeyIndex keys = new KeyIndex();
        long bytes;
        private final BitSet dirty = new BitSet();
        private int dirtyCount;
        private int firstDirty = Integer.MAX_VALUE;

        private final ByteWriter values = new ByteWriter();
        private int[] starts = new int[16];
        private int[] lengths = new int[16];

        byte @Nullable [] value(int number) {
            int start = starts[number];
            return lengths[number] == ABSENT
                    ? null
                    : Arrays.copyOfRange(values.array(), start, start + lengths[number]);
        }

        void markDirty(int number) {
            dirtyCount += dirty.get(number) ? 0 : 1;
            dirty.set(number);
            firstDirty = Math.min(firstDirty, number);
        }

        void markAllClean() {
            dirty.clear(Math.min(firstDirty, dirty.length()), dirty.length());
            dirtyCount = 0;
            firstDirty = Integer.MAX_VALUE;
        }

        /**
         * Each dirty entry's number, in the low half of a long, sorted by its key's first bytes in the high half. RocksDB's
         * write buffer is a skip list, in which a key far from the last one misses the processor's cache at every level.
         */
        long[] dirtyInKeyOrder() {
            long[] order = new long[dirtyCount];
            for (int i = 0, number = firstDirty; i < dirtyCount; i++, number++) {
                number = dirty.nextSetBit(number);
                int start = ByteBuffer.wrap(Arrays.copyOf(keys.key(number), Integer.BYTES))
                        .getInt();
                order[i] = (long) (start ^ Integer.MIN_VALUE) << Integer.SIZE | number;
            }
            Arrays.sort(order);
            return order;
        }

        int set(byte[] key, byte @Nullable [] value) {
            int known = keys.size();
            int number = keys.add(key, key.length);
            if (number == starts.length) {
                starts = Arrays.copyOf(starts, 2 * number);
                lengths = Arrays.copyOf(lengths, 2 * number);
            }
            bytes += number == known ? ENTRY_BYTES + key.length : 0;
            if (value != null) {
                if (value.length > lengths[number]) {
                    starts[number] = values.reserve(value.length);
                    bytes += value.length;
                }
                System.arraycopy(value, 0, values.array(), starts[number], value.length);
            }
            lengths[number] = value == null ? ABSENT : value.length;
            return number;
        }
    }
}
