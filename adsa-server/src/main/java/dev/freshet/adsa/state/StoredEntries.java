package dev.freshet.adsa.state;

import dev.freshet.engine.state.State.Entry;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.Digest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One state's entries in RocksDB, where a key follows eight bytes that stand for the state's name. Scans walk through a
 * long run of tombstones once, and seek past it from then on.
 */
final class StoredEntries {
    private static final int NAMESPACE_BYTES = Long.BYTES;

    private final long namespace;
    private final RocksStore disk;
    private final DeletedRanges deleted;
    private final ByteWriter scratch = new ByteWriter();
    /** No key on disk is greater, so a key that counts up is known to be new without a read. Null while there is none. */
    private byte @Nullable [] greatest;

    /** {@code rangeBytes} bounds the heap that remembers deleted ranges. */
    StoredEntries(String name, RocksStore disk, long rangeBytes) {
        // Clearing the top bit leaves room above every key for the end of a scan.
        this.namespace = Digest.fingerprint(name) & ~0x80L;
        this.disk = disk;
        this.deleted = new DeletedRanges(rangeBytes);
        byte[] first = stored(new byte[0]).toByteArray();
        this.greatest = disk.isEmpty() ? null : disk.lastKey(first, UnsignedKeys.afterPrefix(first), NAMESPACE_BYTES);
    }

    byte @Nullable [] greatest() {
        return greatest;
    }

    byte @Nullable [] get(byte[] key) {
        return isBeyondGreatest(key) ? null : disk.get(stored(key).array(), scratch.size());
    }

    void write(List<RocksStore.Write> writes) {
        List<RocksStore.Write> named = new ArrayList<>(writes.size());
        for (RocksStore.Write write : writes) {
            greatest = isBeyondGreatest(write.key()) ? write.key() : greatest;
            byte[] key = stored(write.key()).toByteArray();
            if (write.value() != null) {
                deleted.exclude(key);
            }
            named.add(new RocksStore.Write(key, write.value()));
        }
        disk.write(named);
    }

    /** Entries that start with the prefix, from {@code first} on. The limit is at least 1. */
    List<Entry> scan(byte[] prefix, byte[] first, int limit) {
        byte[] end = UnsignedKeys.afterPrefix(stored(prefix).toByteArray());
        byte[] from = stored(first).toByteArray();
        List<Entry> page = new ArrayList<>();
        boolean atTombstones = deleted.endOfRangeAt(from) != null;
        while (page.size() < limit && Arrays.compareUnsigned(from, end) < 0) {
            if (atTombstones) {
                Entry next = firstPastTombstones(from, end);
                if (next == null) {
                    break;
                }
                page.add(next);
            } else if (disk.scanUpToTombstones(from, end, limit - page.size(), NAMESPACE_BYTES, page)) {
                break;
            }
            atTombstones = !atTombstones;
            if (!page.isEmpty()) {
                from = UnsignedKeys.next(stored(page.get(page.size() - 1).key()).toByteArray());
            }
        }
        return page;
    }

    /** It walks only between the ranges that are known, and leaves one range in place of all that it has passed. */
    private @Nullable Entry firstPastTombstones(byte[] from, byte[] end) {
        Entry found = null;
        byte[] at = from;
        while (found == null && Arrays.compareUnsigned(at, end) < 0) {
            byte[] until = deleted.endOfRangeAt(at);
            if (until == null) {
                until = Objects.requireNonNullElse(deleted.nextStart(at), end);
                until = Arrays.compareUnsigned(until, end) < 0 ? until : end;
                found = disk.first(at, until, NAMESPACE_BYTES);
            }
            at = found == null ? until : stored(found.key()).toByteArray();
        }
        deleted.add(from, at);
        return found;
    }

    private boolean isBeyondGreatest(byte[] key) {
        return greatest == null || Arrays.compareUnsigned(key, greatest) > 0;
    }

    private ByteWriter stored(byte[] key) {
        return scratch.clear().writeLong(namespace).write(key);
    }
}
