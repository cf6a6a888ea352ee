package dev.freshet.records.log;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads a log's durable records in order, beside its writer. It is for one thread at a time. */
public final class SegmentReader implements AutoCloseable {
    private final SegmentLog log;
    private final Disk disk;
    private final LogContent content;
    private @Nullable OpenSegment open;
    private long next;

    SegmentReader(SegmentLog log, Disk disk, LogContent content, long next) {
        this.log = log;
        this.disk = disk;
        this.content = content;
        this.next = next;
    }

    /** The number of the record that {@link #next} gives. */
    public long nextNumber() {
        return next;
    }

    public boolean hasNext() {
        return next <= log.last();
    }

    public byte[] next() {
        LogSegment segment = log.segmentOf(next);
        if (segment == null || !hasNext()) {
            throw new FreshetException(
                    Fault.INTEGRITY,
                    disk + ": the " + content.kind() + " does not hold record " + next + "; " + content.remedy());
        }
        try {
            byte[] record = read(scannerOf(segment), segment, next);
            LogSegment following = log.segmentOf(++next);
            if (following == null || following.first() != segment.first()) {
                // An open file keeps its room on the disk after it is trimmed.
                close();
            }
            return record;
        } catch (IOException e) {
            throw SegmentLog.failure(disk, e);
        }
    }

    @Override
    public void close() {
        try {
            if (open != null) {
                open.file().close();
                open = null;
            }
        } catch (IOException e) {
            throw SegmentLog.failure(disk, e);
        }
    }

    private LogRecordScanner scannerOf(LogSegment segment) throws IOException {
        if (open != null && open.first() == segment.first()) {
            return open.scanner();
        }
        close();
        Disk.File file = disk.open(segment.name());
        LogRecordScanner scanner = new LogRecordScanner(file, segment.start());
        open = new OpenSegment(segment.first(), file, scanner);
        for (long skipped = segment.first(); skipped < next; skipped++) {
            read(scanner, segment, skipped);
        }
        return scanner;
    }

    private byte[] read(LogRecordScanner scanner, LogSegment segment, long number) throws IOException {
        byte[] record = scanner.next(number, segment.end());
        if (record == null) {
            throw LogRecovery.damage(disk, content, segment.name(), "fails its checksum at byte " + scanner.offset());
        }
        return record;
    }

    private record OpenSegment(long first, Disk.File file, LogRecordScanner scanner) {}
}
