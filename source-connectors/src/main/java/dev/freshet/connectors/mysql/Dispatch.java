package dev.freshet.connectors.mysql;

import dev.freshet.connectors.agent.Feed;
import dev.freshet.records.block.Changes;
import dev.freshet.records.block.ChangesBuilder;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Cuts the tables' changes into blocks. A block ends where a transaction does, or is a fragment. */
final class Dispatch {
    private static final int BLOCK_ROWS = 8_192;
    private static final int BLOCK_BYTES = 2 << 20;

    /** While only other tables change, the cursor still moves, so that it is not left in a file that gets purged. */
    private static final long IDLE_CURSOR_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final Feed feed;
    private final List<FollowedTable> tables;
    private BinlogMark sent;
    private long sentNanos = System.nanoTime();
    private boolean fragmented;
    private int rows;
    private long bytes;

    Dispatch(Feed feed, List<FollowedTable> tables, BinlogMark start) {
        this.feed = feed;
        this.tables = tables;
        this.sent = start;
    }

    /** Call it after each row, in a transaction or a copy. */
    void added(RowImage row, FollowedTable table) throws InterruptedException {
        rows++;
        bytes += row.sizeInBytes() + (long) table.table().columns().size() * Long.BYTES;
        if (rows >= BLOCK_ROWS || bytes >= BLOCK_BYTES) {
            feed.sendFragment(take());
            fragmented = true;
        }
    }

    /** Call it between transactions. Those that wait to be read go into one block. */
    void reached(BinlogMark mark, boolean moreWaits) throws InterruptedException {
        boolean halfFull = rows >= BLOCK_ROWS / 2 || bytes >= BLOCK_BYTES / 2;
        boolean overdue = System.nanoTime() - sentNanos > IDLE_CURSOR_NANOS && !mark.equals(sent);
        if (fragmented
                || halfFull
                || overdue
                || (rows > 0 && !moreWaits)
                || !mark.birthmark().equals(sent.birthmark())
                || !mark.position().file().equals(sent.position().file())) {
            flush(mark);
        }
    }

    void flush(BinlogMark mark) throws InterruptedException {
        send(take(), mark);
    }

    /** Sends changes that must not share a block with those before them, which have been flushed. */
    void send(List<Changes> changes, BinlogMark mark) throws InterruptedException {
        feed.send(
                changes,
                new BinlogCursor(mark, tables.stream().map(FollowedTable::mark).toList()).format());
        sent = mark;
        sentNanos = System.nanoTime();
        fragmented = false;
    }

    void requireAlive() throws InterruptedException {
        feed.requireAlive();
    }

    private List<Changes> take() {
        rows = 0;
        bytes = 0;
        return tables.stream()
                .map(FollowedTable::changes)
                .filter(changes -> changes.size() > 0)
                .map(ChangesBuilder::build)
                .toList();
    }
}
