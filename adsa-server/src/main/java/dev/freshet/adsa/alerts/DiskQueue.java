package dev.freshet.adsa.alerts;

import dev.freshet.records.log.Disk;
import dev.freshet.records.log.LogContent;
import dev.freshet.records.log.SegmentLog;
import dev.freshet.records.log.SegmentReader;
import org.jspecify.annotations.Nullable;

/** A segment log with one reader. It syncs when the reader needs that, so a writer seldom waits. Not thread-safe. */
final class DiskQueue implements AutoCloseable {
    private static final int MOST_UNSYNCED_BYTES = 4 << 20;

    private final SegmentLog log;
    private final SegmentReader reader;
    private long unsyncedBytes;

    DiskQueue(Disk disk, LogContent content, long maxBytes) {
        log = SegmentLog.open(disk, content, maxBytes);
        reader = log.readAfter(log.first() - 1);
    }

    void add(byte[] record) {
        log.append(record);
        unsyncedBytes += record.length;
        // A segment can only end at a sync.
        if (unsyncedBytes > Math.min(MOST_UNSYNCED_BYTES, log.roomInBytes() / 4)) {
            sync();
        }
    }

    /** The next record, which is durable, as are all before it. */
    byte @Nullable [] poll() {
        if (!reader.hasNext()) {
            sync();
        }
        return reader.hasNext() ? reader.next() : null;
    }

    /** Lets go of all that was polled. */
    void trim() {
        log.trimThrough(reader.nextNumber() - 1);
    }

    void sync() {
        log.sync();
        unsyncedBytes = 0;
    }

    boolean isFull() {
        return log.roomInBytes() <= 0;
    }

    long diskRoomInBytes() {
        return log.diskRoomInBytes();
    }

    @Override
    public void close() {
        try (log) {
            reader.close();
        }
    }
}
