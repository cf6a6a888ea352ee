package dev.freshet.connectors.mysql;

import dev.freshet.connectors.agent.SourceFeed;
import dev.freshet.connectors.mysql.cursor.BinlogCursor;
import dev.freshet.connectors.mysql.cursor.TableMark;
import dev.freshet.connectors.mysql.rows.RowImage;
import dev.freshet.connectors.mysql.server.BinlogMark;
import dev.freshet.records.block.Changes;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Cuts the tables' changes into blocks. A block ends where a transaction does, or is a fragment. */
final class ChangeDispatcher {
    private static final int BLOCK_ROWS = 8_192;
    private static final int BLOCK_BYTES = 2 << 20;

    /** While only other tables change, the cursor still moves, so that it is not left in a file that gets purged. */
    private static final long IDLE_CURSOR_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final SourceFeed feed;
    private final List<FollowedTable> tables;
    private final Optional<String> pinnedCursor;
    private BinlogMark sent;
    private long sentNanos = System.nanoTime();
    private List<TableMark> marks = List.of();
    private List<String> markWords = List.of();
    private boolean fragmented;
    private boolean cursorDue;
    private int rows;
    private long bytes;

    ChangeDispatcher(SourceFeed feed, List<FollowedTable> tables, BinlogMark start) {
        this(feed, tables, start, Optional.empty());
    }

    private ChangeDispatcher(
            SourceFeed feed, List<FollowedTable> tables, BinlogMark start, Optional<String> pinnedCursor) {
        this.pinnedCursor = pinnedCursor;
        this.feed = feed;
        this.tables = tables;
        this.sent = start;
    }

    /** A dispatch for a table that is read apart from the others. Its blocks leave the cursor as it was last sent. */
    ChangeDispatcher aside(FollowedTable table, BinlogMark start) {
        return new ChangeDispatcher(feed, List.of(table), start, feed.cursor());
    }

    /** Call it after each row, in a transaction or a copy. */
    void added(RowImage row, FollowedTable table) throws InterruptedException {
        rows++;
        bytes += row.sizeInBytes() + (long) table.table().columns().size() * Long.BYTES;
        if (rows >= BLOCK_ROWS || bytes >= BLOCK_BYTES) {
            sendFragment(take());
        }
    }

    /** Sends changes that count once the next flush has ended their transaction. */
    void sendFragment(List<Changes> changes) throws InterruptedException {
        feed.sendFragment(changes);
        fragmented = true;
    }

    /** Call it between transactions. Those that wait to be read go into one block. */
    void reached(BinlogMark mark, boolean moreWaits) throws InterruptedException {
        boolean halfFull = rows >= BLOCK_ROWS / 2 || bytes >= BLOCK_BYTES / 2;
        boolean overdue = System.nanoTime() - sentNanos > IDLE_CURSOR_NANOS && !mark.equals(sent);
        if (fragmented
                || cursorDue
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

    /** Flushes, unless that would send only a cursor. */
    void flushRows(BinlogMark mark) throws InterruptedException {
        if (rows > 0) {
            flush(mark);
        }
    }

    /** Has a block end with the present transaction, even if it has no rows. */
    void cursorIsDue() {
        cursorDue = true;
    }

    boolean isCursorDue() {
        return cursorDue;
    }

    /** Sends changes that must not share a block with those before them, which have been flushed. */
    void send(List<Changes> changes, BinlogMark mark) throws InterruptedException {
        feed.send(changes, pinnedCursor.orElseGet(() -> cursor(mark)));
        sent = mark;
        sentNanos = System.nanoTime();
        fragmented = false;
        cursorDue = false;
    }

    private String cursor(BinlogMark mark) {
        List<TableMark> now = tables.stream().map(FollowedTable::mark).toList();
        if (!now.equals(marks)) {
            marks = now;
            markWords = BinlogCursor.words(now);
        }
        return BinlogCursor.format(mark, markWords);
    }

    void requireAlive() throws InterruptedException {
        feed.requireAlive();
    }

    private List<Changes> take() {
        rows = 0;
        bytes = 0;
        return tables.stream()
                .map(FollowedTable::changes)
                .filter(changes -> !changes.isEmpty())
                .map(TableChanges::take)
                .toList();
    }
}
