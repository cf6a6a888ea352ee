package dev.freshet.adsa.log;

import dev.freshet.records.block.ChangesCodec;
import dev.freshet.records.block.LogEntry;
import dev.freshet.records.log.SegmentReader;
import org.jspecify.annotations.Nullable;

/** Decodes durable entries in order, and never waits. The newest come from the system's page cache. */
public final class EntryReader implements AutoCloseable {
    private final SegmentReader records;
    private final ChangesCodec codec = new ChangesCodec();

    EntryReader(SegmentReader records) {
        this.records = records;
    }

    public long nextPosition() {
        return records.nextNumber();
    }

    /** The next entry, or null if it is not durable yet. */
    public @Nullable LogEntry poll() {
        long position = records.nextNumber();
        return records.hasNext() ? new StoredEntry(records.next()).decode(position, codec) : null;
    }

    @Override
    public void close() {
        records.close();
    }
}
