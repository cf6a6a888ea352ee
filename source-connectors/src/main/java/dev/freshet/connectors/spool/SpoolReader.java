package dev.freshet.connectors.spool;

import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Reads a spool's committed entries in the order in which their writers claimed them. */
final class SpoolReader implements AutoCloseable {
    private static final long SEAL = SpoolEntry.ABANDONED;

    private final SpoolFolder spool;
    private final long patienceNanos;
    private SpoolSegment segment;
    private int offset;
    /** When the entry at the offset was first seen to be claimed. */
    private @Nullable Long waitingSinceNanos;

    private SpoolReader(SpoolFolder spool, SpoolSegment segment, Duration patience) {
        this.spool = spool;
        this.segment = segment;
        this.offset = SpoolSegment.FIRST_ENTRY;
        this.patienceNanos = patience.toNanos();
    }

    /**
     * Starts after the cursor's entry. The spool must have a segment.
     *
     * @param patience how long a writer may take to commit an entry that it has claimed
     */
    static SpoolReader open(SpoolFolder spool, SpoolCursor cursor, Duration patience) throws IOException {
        if (cursor.segment() < spool.oldest()) {
            throw spool.damaged("it has been trimmed of changes that the staging area no longer has");
        } else if (cursor.segment() > spool.newest()) {
            throw behind(spool);
        }
        SpoolReader reader = new SpoolReader(spool, SpoolSegment.open(spool, cursor.segment()), patience);
        try {
            if (cursor.hasEntry()) {
                if (reader.segment.word(cursor.offset()) != cursor.header()) {
                    throw behind(spool);
                }
                reader.offset = cursor.offset() + SpoolEntry.sizeOf(cursor.header());
            }
            return reader;
        } catch (IOException | RuntimeException e) {
            reader.close();
            throw e;
        }
    }

    private static RuntimeException behind(SpoolFolder spool) {
        return spool.damaged("it lacks changes that the staging area has from it, as after a restore or a power cut");
    }

    /** The next entry, or null if there is none yet. */
    @Nullable
    SpoolEntry next() throws IOException {
        // The window was copied while writers were at work. What is amiss in it counts only if it stays so.
        int doubts = 0;
        while (doubts < 3) {
            long header = segment.word(offset);
            int size = SpoolEntry.sizeOf(header);
            boolean sized = size >= SpoolEntry.HEADER_BYTES && size <= SpoolEntry.MAX_BYTES && size % Long.BYTES == 0;
            if (header == 0) {
                segment.forget();
                if (segment.claimedBefore() <= offset && spool.newest() == segment.number()) {
                    return null;
                }
            } else if (header == SEAL) {
                if (!enterNextSegment()) {
                    return null;
                }
                doubts = 0;
                continue;
            } else if (sized && SpoolEntry.stateOf(header) == SpoolEntry.COMMITTED) {
                SpoolEntry entry = segment.entry(offset, size);
                if (entry.header() == header && entry.isSound()) {
                    step(size);
                    return entry;
                }
            } else if (sized && header >>> Integer.SIZE == 0 && SpoolEntry.stateOf(header) == SpoolEntry.ABANDONED) {
                step(size);
                doubts = 0;
                continue;
            } else if (sized && header >>> Integer.SIZE == 0 && SpoolEntry.stateOf(header) == SpoolEntry.CLAIMED) {
                awaitOrAbandon(header);
                return null;
            }
            segment.forget();
            doubts++;
        }
        throw segment.damagedAt(offset);
    }

    /** Whether it stands at an entry that is claimed and not yet committed, behind which others may lie. */
    boolean awaitsWriter() {
        return waitingSinceNanos != null;
    }

    @Override
    public void close() throws IOException {
        segment.close();
    }

    private void step(int size) {
        offset += size;
        waitingSinceNanos = null;
    }

    private void awaitOrAbandon(long header) throws IOException {
        if (waitingSinceNanos == null) {
            waitingSinceNanos = System.nanoTime();
        } else if (System.nanoTime() - waitingSinceNanos >= patienceNanos) {
            segment.abandon(offset, header);
        }
        segment.forget();
    }

    private boolean enterNextSegment() throws IOException {
        if (spool.newest() <= segment.number()) {
            return false;
        }
        SpoolSegment next = SpoolSegment.open(spool, segment.number() + 1);
        segment.close();
        segment = next;
        offset = SpoolSegment.FIRST_ENTRY;
        return true;
    }
}
