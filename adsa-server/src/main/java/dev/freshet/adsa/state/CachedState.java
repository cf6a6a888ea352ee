package dev.freshet.adsa.state;

import dev.freshet.engine.state.State;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.Digest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One state's write-back cache. Its entries leave all at once: keys that are hot come straight back from RocksDB's
 * write buffer.
 *
 * <p>In RocksDB a key follows eight bytes that stand for the state's name.
 */
final class CachedState implements State {
    private static final int BATCH_ENTRIES = 4_096;

    private final long namespace;
    private final RocksStore disk;
    private final CacheBudget budget;
    private final ByteWriter scratch = new ByteWriter();
    private CachedEntries entries = new CachedEntries();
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
        long grown;
        synchronized (this) {
            int entry = entries.find(key);
            if (entry != CachedEntries.ABSENT) {
                return entries.value(entry);
            }
            value = isBeyondStored(key) ? null : disk.get(stored(key).array(), scratch.size());
            if (value == null) {
                return null;
            }
            long before = entries.sizeInBytes();
            entries.set(key, value);
            grown = entries.sizeInBytes() - before;
        }
        budget.charge(grown);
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
        return entries.sizeInBytes();
    }

    synchronized void writeBack() {
        int[] dirty = entries.dirtyInKeyOrder();
        for (int first = 0; first < dirty.length; first += BATCH_ENTRIES) {
            write(dirty, first, Math.min(dirty.length, first + BATCH_ENTRIES));
        }
        entries.markAllClean();
    }

    /** Writes back and forgets everything. Returns the bytes that it frees. */
    synchronized long evict() {
        writeBack();
        long freed = entries.sizeInBytes();
        entries = new CachedEntries();
        return freed;
    }

    private void write(int[] dirty, int from, int to) {
        List<RocksStore.Write> writes = new ArrayList<>(to - from);
        for (int i = from; i < to; i++) {
            byte[] key = entries.key(dirty[i]);
            greatestStored = isBeyondStored(key) ? key : greatestStored;
            writes.add(new RocksStore.Write(stored(key).toByteArray(), entries.value(dirty[i])));
        }
        disk.write(writes);
    }

    private void change(byte[] key, byte @Nullable [] value) {
        long grown;
        synchronized (this) {
            long before = entries.sizeInBytes();
            entries.markDirty(entries.set(key, value));
            grown = entries.sizeInBytes() - before;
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
}
