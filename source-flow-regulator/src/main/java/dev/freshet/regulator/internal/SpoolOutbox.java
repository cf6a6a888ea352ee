package dev.freshet.regulator.internal;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import dev.freshet.records.block.Block;
import dev.freshet.records.block.BlockCodec;
import dev.freshet.records.block.Bookmark;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.log.Disk;
import dev.freshet.records.log.LogContent;
import dev.freshet.records.log.ScratchFile;
import dev.freshet.records.log.SegmentLog;
import dev.freshet.records.log.SegmentReader;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A sender's blocks on its own disk, with no thread: one caller writes, and a {@link BlockShipper} may read beside it. A
 * block is shipped only once it is durable, so no crash leaves the log ahead of the spool. What is staged is not
 * written down, since the staging area says so on each connection.
 *
 * <pre>
 * head   = sender (text), bookmark
 * record = a block, whose sequence is the record's number
 * </pre>
 */
public final class SpoolOutbox implements BlockOutbox, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SpoolOutbox.class);

    private final Disk disk;
    private final String sender;
    private final long run;
    private final long maxBytes;
    private final SegmentLog log;
    private final AtomicLong scratchFiles = new AtomicLong();
    private SegmentReader reader;
    private Bookmark appended = Bookmark.START;
    private volatile Bookmark synced;
    private volatile long staged;
    private volatile Runnable onStaged = () -> {};

    /** Recovers the spool on the disk, or starts one. */
    public SpoolOutbox(Disk disk, String sender, long run, long maxBytes) {
        this.disk = disk;
        this.sender = sender;
        this.run = run;
        this.maxBytes = maxBytes;
        this.log = SegmentLog.open(disk, new Content(), maxBytes);
        this.reader = log.readAfter(log.last());
        this.synced = appended;
        if (log.cutBytes() > 0) {
            LOG.warn("{}: cut {} bytes of an unfinished write off the spool", disk, log.cutBytes());
        }
    }

    public long maxBytes() {
        return maxBytes;
    }

    /** How much more it should be given; negative if it has had too much. */
    public long roomInBytes() {
        return Math.min(maxBytes, Math.min(log.roomInBytes(), log.diskRoomInBytes()));
    }

    /** A place for the encoded changes of a transaction that is too large for memory. For any thread. */
    public ScratchFile newScratchFile() {
        return ScratchFile.besideLog(disk, scratchFiles.incrementAndGet());
    }

    /** Appends encoded changes that end a transaction, after that transaction's earlier fragments if it has any. */
    public void append(@Nullable ScratchFile fragments, ByteBuffer changes, String cursor) {
        if (fragments != null) {
            fragments.forEach(fragment -> appendBlock(ByteBuffer.wrap(fragment), appended.cursor(), false));
        }
        appendBlock(changes, cursor, true);
    }

    /** Makes what was appended durable, and so free to ship. */
    public void sync() {
        log.sync();
        synced = appended;
    }

    /** Calls back, on the shipper's thread, when there is something to {@link #trim}. */
    public void onStaged(Runnable listener) {
        onStaged = listener;
    }

    public void trim() {
        log.trimThrough(staged);
    }

    @Override
    public long first() {
        return log.first();
    }

    @Override
    public Bookmark last() {
        return synced;
    }

    @Override
    public byte[] read(long sequence) {
        if (reader.nextNumber() != sequence) {
            reader.close();
            reader = log.readAfter(sequence - 1);
        }
        return reader.next();
    }

    @Override
    public void staged(long sequence) {
        staged = sequence;
        if (log.isTrimmableThrough(sequence)) {
            onStaged.run();
        }
    }

    @Override
    public String remedy() {
        return "put the right folder back, or move " + disk
                + " away and send what the warehouse lacks under a new sender name";
    }

    @Override
    public void close() {
        try (log) {
            reader.close();
        }
    }

    @Override
    public String toString() {
        return disk.toString();
    }

    private void appendBlock(ByteBuffer changes, String cursor, boolean endsTransaction) {
        byte[] header = BlockCodec.headerFor(sender, run, appended, cursor, endsTransaction, changes);
        log.append(ByteBuffer.wrap(header), changes);
        appended = BlockCodec.readHeader(new ByteReader(header)).bookmark();
    }

    private final class Content implements LogContent {
        @Override
        public String kind() {
            return "spool";
        }

        @Override
        public String remedy() {
            return "move it away, and send what the warehouse lacks under a new sender name";
        }

        @Override
        public void writeHead(ByteWriter out) {
            appended.write(out.writeString(sender));
        }

        @Override
        public void readHead(ByteReader in) {
            String owner = Block.readSender(in);
            if (!owner.equals(sender)) {
                throw new FreshetException(
                        Fault.USAGE,
                        disk + " is the spool of sender " + Messages.quote(owner) + "; use that name, or give "
                                + Messages.quote(sender) + " a folder of its own");
            }
            appended = Bookmark.read(in);
        }

        @Override
        public boolean replay(byte[] record) {
            Block.Header header = BlockCodec.readHeader(new ByteReader(record));
            if (header.endsTransaction()) {
                appended = header.bookmark();
            }
            return header.endsTransaction();
        }
    }
}
