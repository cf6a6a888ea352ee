package dev.freshet.regulator;

import dev.freshet.records.BackgroundThread;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.log.ScratchFile;
import dev.freshet.regulator.internal.SenderLink;
import dev.freshet.regulator.internal.SpoolOutbox;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Gathers commits into blocks, cut by size or time, and spools them on a thread of its own, so that the source's
 * threads never wait for an fsync, and seldom allocate or make a system call.
 * It never takes the link's lock while it holds its own.
 */
final class SpoolWriter implements AutoCloseable {
    private static final int MAX_QUEUED_BLOCKS = 8;
    private static final int RECENT_BYTES = 4 << 10;
    /** Nobody tells a waiter that the disk has gained room, or that the link has failed. */
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
    /** For so long after a commit the thread looks for the next by itself: waking it costs more than a whole row. */
    private static final long WATCH_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    private final SpoolOutbox spool;
    private final SenderLink link;
    private final WhenFull whenFull;
    private final long lingerNanos;
    private final BatchEncoder encoder;
    private final BackgroundThread thread = BackgroundThread.of("spool", this::run, this::fail);
    /** Batches that keep their buffers. There are no more than were ever queued or being spooled at once. */
    private final Deque<RowBatch> spares = new ArrayDeque<>();

    private final List<Cut> queue = new ArrayList<>();
    /**
     * The open block's last commits. Its own buffer was last read on another processor, and a commit that wrote there
     * would wait for each line of it in turn.
     */
    private final RowBatch recent = new RowBatch();

    private RowBatch open = new RowBatch();
    private String cursor;
    private long openSinceNanos;
    private long commits;
    private long cutCommits;
    private long spooledCommits;
    private long unspooledBytes;
    private long roomInBytes;
    private boolean watching;
    private boolean trimDue;
    private boolean closing;
    private @Nullable FreshetException failure;

    SpoolWriter(SpoolOutbox spool, SenderLink link, BatchEncoder encoder, WhenFull whenFull, Duration linger) {
        this.spool = spool;
        this.link = link;
        this.whenFull = whenFull;
        this.lingerNanos = TimeUnit.NANOSECONDS.convert(linger);
        this.encoder = encoder;
        this.cursor = spool.last().cursor();
        this.roomInBytes = spool.roomInBytes();
    }

    void start() {
        spool.onStaged(this::noteStaged);
        thread.start();
    }

    synchronized String cursor() {
        return cursor;
    }

    /** Takes over a transaction's rows and its earlier fragments; if it throws, it has taken nothing. */
    synchronized void commit(@Nullable ScratchFile fragments, RowBatch rows, @Nullable String newCursor) {
        long spilledBytes = fragments == null ? 0 : fragments.sizeInBytes();
        awaitRoom(spilledBytes);
        if (fragments != null) {
            cutOpenBlock(null);
        }
        if (commits++ == cutCommits) {
            openSinceNanos = System.nanoTime();
            if (!watching) {
                thread.unpark();
            }
        }
        unspooledBytes += spilledBytes + rows.sizeInBytes();
        cursor = newCursor == null ? cursor : newCursor;
        rows.moveTo(recent);
        if (recent.sizeInBytes() >= RECENT_BYTES) {
            recent.moveTo(open);
        }
        if (fragments != null || open.isFull()) {
            cutOpenBlock(fragments);
        }
    }

    synchronized void flush() {
        cutOpenBlock(null);
        for (long wanted = commits; spooledCommits < wanted; ) {
            requireWorking();
            pause();
        }
    }

    /** Spools what was committed, then stops the thread. */
    @Override
    public void close() {
        synchronized (this) {
            closing = true;
            cutOpenBlock(null);
            notifyAll();
            thread.unpark();
        }
        thread.join();
        synchronized (this) {
            requireWorking();
        }
    }

    private void awaitRoom(long spilledBytes) {
        while (true) {
            requireWorking();
            if (closing) {
                throw new FreshetException(Fault.USAGE, "the regulator is closed");
            }
            link.requireAlive();
            if (queue.size() < MAX_QUEUED_BLOCKS && spilledBytes + unspooledBytes <= roomInBytes) {
                return;
            } else if (whenFull == WhenFull.THROW && spooledCommits == commits && !trimDue) {
                throw new SpoolFullException(
                        spool + ": the spool or its disk is full; start the staging area, or give the spool more room");
            }
            cutOpenBlock(null);
            pause();
        }
    }

    private void requireWorking() {
        if (failure != null) {
            throw new FreshetException(failure.fault(), failure.getMessage(), failure);
        }
    }

    private void pause() {
        try {
            TimeUnit.NANOSECONDS.timedWait(this, POLL_NANOS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new FreshetException(Fault.ENVIRONMENT, "interrupted while waiting for the spool", e);
        }
    }

    private void cutOpenBlock(@Nullable ScratchFile fragments) {
        if (commits > cutCommits) {
            recent.moveTo(open);
            long bytes = open.sizeInBytes() + (fragments == null ? 0 : fragments.sizeInBytes());
            queue.add(new Cut(fragments, open, cursor, bytes, commits));
            open = spares.isEmpty() ? new RowBatch() : spares.pop();
            cutCommits = commits;
            if (!thread.isCurrent()) {
                thread.unpark();
            }
        }
    }

    private synchronized void noteStaged() {
        trimDue = true;
        thread.unpark();
    }

    private void run() throws InterruptedException {
        boolean more = true;
        while (more) {
            List<Cut> cuts = awaitWork();
            cuts.forEach(this::append);
            spool.sync();
            if (!cuts.isEmpty()) {
                link.ship();
            }
            spool.trim();
            more = settle(cuts, spool.roomInBytes());
        }
    }

    /** Waiting on the monitor would round up to whole milliseconds, which is as much as the linger itself. */
    private List<Cut> awaitWork() throws InterruptedException {
        LockSupport.parkNanos(nanosUntilWork());
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        return takeWork();
    }

    private synchronized long nanosUntilWork() {
        if (!queue.isEmpty() || trimDue || closing) {
            return 0;
        }
        watching = commits > 0 && lingerNanos > 0 && System.nanoTime() - openSinceNanos < WATCH_NANOS;
        return Math.min(watching ? Math.min(POLL_NANOS, lingerNanos) : POLL_NANOS, lingerLeftNanos());
    }

    private synchronized List<Cut> takeWork() {
        if (lingerLeftNanos() <= 0) {
            cutOpenBlock(null);
        }
        trimDue = false;
        List<Cut> cuts = List.copyOf(queue);
        queue.clear();
        return cuts;
    }

    private long lingerLeftNanos() {
        return commits == cutCommits ? Long.MAX_VALUE : lingerNanos - (System.nanoTime() - openSinceNanos);
    }

    private void append(Cut cut) {
        try (ScratchFile fragments = cut.fragments()) {
            spool.append(fragments, encoder.encode(cut.rows()), cut.cursor());
        }
    }

    /** Tells the waiters what is spooled, and returns whether to go on. */
    private synchronized boolean settle(List<Cut> cuts, long newRoomInBytes) {
        for (Cut cut : cuts) {
            unspooledBytes -= cut.bytes();
            spooledCommits = cut.throughCommit();
            recycle(cut.rows());
        }
        roomInBytes = newRoomInBytes;
        notifyAll();
        return !closing || spooledCommits < commits;
    }

    /** A batch that was just used has grown to size, which the open one may not have. */
    private void recycle(RowBatch used) {
        if (open.isEmpty()) {
            spares.push(open);
            open = used;
        } else {
            spares.push(used);
        }
    }

    private synchronized void fail(FreshetException cause) {
        failure = cause;
        notifyAll();
    }

    private record Cut(@Nullable ScratchFile fragments, RowBatch rows, String cursor, long bytes, long throughCommit) {}
}
