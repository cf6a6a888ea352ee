package dev.freshet.records.log;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import dev.freshet.records.bytes.ByteWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/**
 * Records numbered from 1, in files that are deleted oldest first. One thread writes; any may read what is synced.
 *
 * <pre>
 * segment = "freshet " kind, version (1), head (a record), records and marks
 * </pre>
 *
 * A segment is named after its first record and never ends inside a transaction. Nothing but the files says which
 * records exist, so there is no index that a crash could leave behind. After any failure to write, close the log: what
 * a failed sync left on disk cannot be known.
 */
public final class SegmentLog implements AutoCloseable {
    private static final long MAX_SEGMENT_BYTES = 32 << 20;
    private static final int MIN_SEGMENTS = 8;
    private static final String NEXT_SEGMENT = "next" + ScratchFile.SUFFIX;

    private final Disk disk;
    private final LogContent content;
    private long maxBytes;
    private long segmentBytes;
    private final NavigableMap<Long, LogSegment> segments = new ConcurrentSkipListMap<>();
    private final long cutBytes;
    private LogSegment newest;
    private Disk.File file;
    private LogRecordWriter writer;
    private long olderBytes;
    private long appended;
    private volatile long synced;

    private SegmentLog(Disk disk, LogContent content, long maxBytes) throws IOException {
        this.disk = disk;
        this.content = content;
        resize(maxBytes);
        LogRecovery recovery = new LogRecovery(disk, content);
        recovery.run().forEach(segment -> segments.put(segment.first(), segment));
        this.cutBytes = recovery.cutBytes();
        this.appended = recovery.last();
        this.newest =
                segments.isEmpty() ? createSegment() : segments.lastEntry().getValue();
        this.olderBytes = segments.headMap(newest.first()).values().stream()
                .mapToLong(LogSegment::recordBytes)
                .sum();
        // A killed process leaves names and records that can be read, yet are not durable.
        disk.sync();
        this.file = disk.open(newest.name());
        this.writer = new LogRecordWriter(file, newest.end());
    }

    /** Recovers the log or starts one. It takes over the disk, and closes it even if this fails. */
    public static SegmentLog open(Disk disk, LogContent content, long maxBytes) {
        AutoCloseable opened = disk;
        try {
            SegmentLog log = new SegmentLog(disk, content, maxBytes);
            opened = log;
            log.writer.syncAndMark();
            log.publish();
            return log;
        } catch (IOException e) {
            throw closing(opened, failure(disk, e));
        } catch (RuntimeException e) {
            throw closing(opened, e);
        }
    }

    static FreshetException failure(Disk disk, IOException cause) {
        return new FreshetException(
                Fault.ENVIRONMENT, disk + ": " + Messages.reason(cause) + "; see to the disk, then start again", cause);
    }

    /** The bytes of a torn tail or an unfinished transaction that recovery cut off. */
    public long cutBytes() {
        return cutBytes;
    }

    /** The oldest record's number; in an empty log, the next one's. */
    public long first() {
        return segments.firstKey();
    }

    /** The number of the newest record that is durable. */
    public long last() {
        return synced;
    }

    /** The bytes of all records, which is what the bound applies to. Heads cannot be trimmed, so they do not count. */
    public long sizeInBytes() {
        return olderBytes + writer.size() - newest.start();
    }

    /** Whether {@link #trimThrough} could free anything. */
    public boolean isTrimmable() {
        return first() < newest.first();
    }

    /** Whether {@link #trimThrough} that record would free anything. For any thread. */
    public boolean isTrimmableThrough(long number) {
        Long next = segments.higherKey(first());
        return next != null && next - 1 <= number;
    }

    /** Sets the size at which the log has no more room. */
    public void resize(long bytes) {
        maxBytes = bytes;
        segmentBytes = Math.min(MAX_SEGMENT_BYTES, Math.max(1, bytes / MIN_SEGMENTS));
    }

    /** How much more fits the bound. Any amount fits a log that cannot shrink, or it would wait for ever. */
    public long roomInBytes() {
        return sizeInBytes() < segmentBytes || appended < first() ? Long.MAX_VALUE : maxBytes - sizeInBytes();
    }

    /** How much more fits the disk. */
    public long diskRoomInBytes() {
        try {
            return disk.freeBytes() - DiskBudget.LOG.reserveBytes();
        } catch (IOException e) {
            throw failure(disk, e);
        }
    }

    /** Appends the parts as one record. */
    public void append(byte[]... parts) {
        ByteBuffer[] wrapped = new ByteBuffer[parts.length];
        Arrays.setAll(wrapped, part -> ByteBuffer.wrap(parts[part]));
        append(wrapped);
    }

    /** The same, for stretches of arrays. */
    public void append(ByteBuffer... parts) {
        try {
            writer.append(++appended, parts);
        } catch (IOException e) {
            throw failure(disk, e);
        }
    }

    /** Makes all records durable and readable. Call it only where a transaction ends. */
    public void sync() {
        if (appended == synced) {
            return;
        }
        try {
            writer.syncAndMark();
        } catch (IOException e) {
            throw dropUnsynced(failure(disk, e));
        }
        try {
            publish();
        } catch (IOException e) {
            throw failure(disk, e);
        }
    }

    /** Deletes the segments that hold nothing after that record. */
    public void trimThrough(long number) {
        try {
            while (isTrimmableThrough(number)) {
                LogSegment oldest = segments.pollFirstEntry().getValue();
                olderBytes -= oldest.recordBytes();
                disk.delete(oldest.name());
                // One at a time, or a crash could bring back an older one and leave a gap.
                disk.sync();
            }
        } catch (IOException e) {
            throw failure(disk, e);
        }
    }

    public SegmentReader readAfter(long number) {
        return new SegmentReader(this, disk, content, number + 1);
    }

    @Override
    public void close() {
        try (disk) {
            file.close();
        } catch (IOException e) {
            throw failure(disk, e);
        }
    }

    @Nullable
    LogSegment segmentOf(long number) {
        Map.Entry<Long, LogSegment> entry = segments.floorEntry(number);
        return entry == null ? null : entry.getValue();
    }

    /** Shows readers what was just synced. It rolls first, so that they can tell when to let go of a file. */
    private void publish() throws IOException {
        newest = newest.endingAt(writer.size());
        segments.put(newest.first(), newest);
        if (newest.recordBytes() >= segmentBytes && newest.first() <= appended) {
            roll();
        }
        synced = appended;
    }

    private void roll() throws IOException {
        // For its last mark: only the newest segment may have a torn tail.
        file.sync();
        olderBytes += newest.recordBytes();
        newest = createSegment();
        segments.put(newest.first(), newest);
        disk.sync();
        file.close();
        file = disk.open(newest.name());
        writer = new LogRecordWriter(file, newest.end());
    }

    /** Written under another name first, so that a segment with a bad head is never a crash's doing. */
    private LogSegment createSegment() throws IOException {
        byte[] signature = LogRecovery.signature(content);
        ByteWriter head = new ByteWriter();
        content.writeHead(head);
        LogSegment segment;
        try (Disk.File next = disk.create(NEXT_SEGMENT)) {
            next.write(0, signature, 0, signature.length);
            LogRecordWriter records = new LogRecordWriter(next, signature.length);
            records.append(appended, ByteBuffer.wrap(head.toByteArray()));
            long start = records.size();
            records.syncAndMark();
            segment = new LogSegment(appended + 1, start, records.size());
        }
        disk.rename(NEXT_SEGMENT, segment.name());
        return segment;
    }

    /** After a failed sync Linux keeps the lost pages readable, and the next start would take them for durable. */
    private FreshetException dropUnsynced(FreshetException failure) {
        try {
            file.truncate(newest.end());
        } catch (IOException e) {
            failure.addSuppressed(e);
        }
        return failure;
    }

    private static RuntimeException closing(AutoCloseable resource, RuntimeException failure) {
        try {
            resource.close();
        } catch (Exception e) {
            failure.addSuppressed(e);
        }
        return failure;
    }
}
