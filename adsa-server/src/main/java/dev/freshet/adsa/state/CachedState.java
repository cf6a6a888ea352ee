package dev.freshet.adsa.state;

import dev.freshet.engine.state.State;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One state's write-back cache. Its entries leave all at once: keys that are hot come straight back from RocksDB's
 * write buffer. Writing a full cache back would stop its step for most of a second, so a state that has once taken much
 * of the budget writes back in small batches as it goes. A key that changes again after that is hot, and waits.
 */
final class CachedState implements State {
    private static final int BATCH_ENTRIES = 4_096;
    private static final int MOST_UNREAD_BYTES = 256 << 10;
    /** Keeping the sorted copy through so many changes costs more than the next scan does without it. */
    private static final int MOST_UNSCANNED_CHANGES = 1 << 16;

    private final StoredEntries stored;
    private final CacheBudget budget;
    private CachedEntries entries = new CachedEntries();
    private boolean entriesWereRead;
    /** Null unless the state has been scanned of late. */
    private @Nullable TopEntries top;

    private int unscannedChanges;
    private boolean readMark;
    private boolean writesAsItGoes;
    /** How many entries that are dirty for the first time the last write-back has left. */
    private int dirtyLeft;

    CachedState(String name, RocksStore disk, CacheBudget budget) {
        this.stored = new StoredEntries(name, disk, budget.forScans());
        this.budget = budget;
    }

    @Override
    public byte @Nullable [] get(byte[] key) {
        byte[] value;
        long grown;
        synchronized (this) {
            readMark = true;
            int entry = entries.find(key);
            if (entry != CachedEntries.ABSENT) {
                entriesWereRead = true;
                return entries.value(entry);
            }
            value = stored.get(key);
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
        readMark = true;
        unscannedChanges = 0;
        // A cache that no get reads would grow only to be collected, in a long pause.
        if (!entriesWereRead && entries.sizeInBytes() > MOST_UNREAD_BYTES) {
            budget.refund(evictEntries());
        }
        if (top == null) {
            writeBack();
            top = new TopEntries(stored.greatest(), budget.forScans());
        }
        boolean resumed = after != null && Arrays.compareUnsigned(after, prefix) >= 0;
        byte[] first = after != null && resumed ? UnsignedKeys.next(after) : prefix;
        if (top.covers(first) || limit == 0) {
            return top.scan(prefix, first, limit);
        }
        writeBack();
        return stored.scan(prefix, first, limit);
    }

    synchronized long sizeInBytes() {
        return entries.sizeInBytes() + (top == null ? 0 : top.sizeInBytes());
    }

    /** Whether it has been read since this was last asked. */
    synchronized boolean takeReadMark() {
        boolean was = readMark;
        readMark = false;
        return was;
    }

    synchronized void writeBack() {
        writeBack(entries.dirtyOnce());
        writeBack(entries.dirtyAgain());
    }

    /** Writes back and forgets everything. Returns the bytes that it frees. */
    synchronized long evict() {
        long freed = sizeInBytes();
        evictEntries();
        top = null;
        return freed;
    }

    private long evictEntries() {
        writeBack();
        long freed = entries.sizeInBytes();
        entries = new CachedEntries();
        entriesWereRead = false;
        return freed;
    }

    private void writeBack(IntList listed) {
        int[] dirty = entries.inKeyOrder(listed);
        for (int first = 0; first < dirty.length; first += BATCH_ENTRIES) {
            write(dirty, first, Math.min(dirty.length, first + BATCH_ENTRIES));
        }
        entries.markWritten(listed);
        dirtyLeft = entries.dirtyOnce().size();
    }

    /** It writes twice what has come, so that older entries have their turn before the cache is full. */
    private void writeBackIfABatchHasCome() {
        IntList dirty = entries.dirtyOnce();
        if (dirty.size() - dirtyLeft >= BATCH_ENTRIES) {
            writeBack(dirty.subList(Math.max(0, dirty.size() - 2 * BATCH_ENTRIES), dirty.size()));
        }
    }

    private void write(int[] dirty, int from, int to) {
        List<RocksStore.Write> writes = new ArrayList<>(to - from);
        for (int i = from; i < to; i++) {
            writes.add(new RocksStore.Write(entries.key(dirty[i]), entries.value(dirty[i])));
        }
        stored.write(writes);
    }

    private void change(byte[] key, byte @Nullable [] value) {
        long grown;
        synchronized (this) {
            long before = sizeInBytes();
            entries.markDirty(entries.set(key, value));
            if (top != null && ++unscannedChanges > MOST_UNSCANNED_CHANGES) {
                top = null;
            } else if (top != null) {
                top.set(key, value);
            }
            grown = sizeInBytes() - before;
            writesAsItGoes |= budget.isMuch(entries.sizeInBytes());
            if (writesAsItGoes) {
                writeBackIfABatchHasCome();
            }
        }
        // Outside the lock, because the budget may evict another state, whose thread may be evicting this one.
        budget.charge(grown);
    }
}
