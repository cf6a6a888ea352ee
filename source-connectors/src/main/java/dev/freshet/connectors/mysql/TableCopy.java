package dev.freshet.connectors.mysql;

import dev.freshet.connectors.mysql.TableMark.Phase;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import java.time.Duration;
import java.util.List;

/**
 * Copies the rows that a table already holds, while the binlog is followed.
 *
 * <p>A range of keys is read with no lock. Then the binlog is read to its end, and the range is sent less the keys that
 * changed meanwhile, which the binlog has just told. So every row that has been sent is the source's row as of the
 * cursor: none is ever replaced by an older version, and when the last range is in, the table is whole as of one
 * transaction. No snapshot stays open, so a copy goes on after any stop.
 */
final class TableCopy {
    /** Longer than a commit waits for a semi-synchronous replica. A server may be too busy ever to have none under way. */
    private static final Duration LONGEST_COMMIT = Duration.ofSeconds(15);

    private static final int LOCK_FREE_TRIES = 200;

    private final Server server;
    private final BinlogReader binlog;
    private final Dispatch dispatch;
    private final FollowedTable table;

    TableCopy(Server server, BinlogReader binlog, Dispatch dispatch, FollowedTable table) {
        this.server = server;
        this.binlog = binlog;
        this.dispatch = dispatch;
        this.table = table;
    }

    void run() throws InterruptedException {
        if (table.mark().phase() == Phase.TO_COPY) {
            binlog.readThrough(server.head());
            table.startFrom(server);
        }
        if (table.table().rangeKey().isEmpty()) {
            copyWhole();
        } else {
            copyByRanges();
        }
    }

    private void copyByRanges() throws InterruptedException {
        if (table.mark().phase() == Phase.TO_COPY) {
            sendBound(Phase.COPYING);
        }
        KeyRanges ranges = new KeyRanges(server);
        while (table.mark().phase() == Phase.COPYING) {
            accountForChanges();
            KeyRanges.Range range = ranges.after(table.table(), table.mark().copiedThrough());
            binlog.readThrough(server.head());
            if (table.mark().phase() == Phase.COPYING && table.changedKeys().isComplete()) {
                for (RowImage row : range.rows()) {
                    add(row);
                }
                table.enter(Phase.COPYING, range.lastKey());
                dispatch.flush(binlog.mark());
                if (range.isLast()) {
                    sendBound(Phase.FOLLOWING);
                }
            }
        }
        table.changedKeys().giveUp();
    }

    /** Sees to it that every change so far is either seen by the next query, or among the changed keys. */
    private void accountForChanges() throws InterruptedException {
        long startNanos = System.nanoTime();
        while (!server.showsAllBefore(binlog.mark().position())) {
            if (table.changedKeys().isComplete()) {
                return;
            } else if (System.nanoTime() - startNanos > LONGEST_COMMIT.toNanos()) {
                break;
            }
            Thread.sleep(1);
        }
        table.changedKeys().startOver();
    }

    /** With no key to tell rows apart, the copy must meet the binlog at one exact place. It is one transaction. */
    private void copyWhole() throws InterruptedException {
        table.enter(Phase.TO_COPY, List.of());
        Server.RowTaker rows = row -> add(RowImage.of(row, table.table()));
        if (NonTransactionalScan.isNeeded(server, table.table().name())) {
            NonTransactionalScan.read(server.address(), table.table(), this::beginAt, rows);
        } else {
            beginAt(openSnapshot());
            server.stream(table.table().select(), rows);
            server.execute("COMMIT");
        }
        if (table.table().source().isKeyed()) {
            sendBound(Phase.FOLLOWING);
        } else {
            table.enter(Phase.FOLLOWING, List.of());
            dispatch.flush(binlog.mark());
        }
    }

    private void beginAt(BinlogPosition position) throws InterruptedException {
        binlog.readThrough(position);
        sendBound(Phase.TO_COPY);
    }

    /** Returns a position before which the snapshot has all of the table's changes, and after which it has none. */
    private BinlogPosition openSnapshot() throws InterruptedException {
        String begin = "START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY";
        if (server.isMariaDb()) {
            server.execute(begin);
            return server.snapshotPosition();
        }
        for (int tries = 0; tries < LOCK_FREE_TRIES; tries++) {
            BinlogPosition head = server.head();
            if (server.showsAllBefore(head)) {
                server.execute(begin);
                if (server.head().equals(head)) {
                    return head;
                }
                server.execute("COMMIT");
            }
            Thread.sleep(1);
        }
        try (Server locker = Server.connect(server.address())) {
            locker.execute("SET lock_wait_timeout = 1");
            locker.execute("LOCK TABLES " + table.table().name().sql() + " READ");
            server.execute(begin);
            return server.head();
        } catch (FreshetException e) {
            String remedy = e.fault() == Fault.ENVIRONMENT
                    ? ", which failed (" + e.getMessage() + "); end the long transactions that write it"
                    : "; grant that";
            throw new FreshetException(
                    e.fault(),
                    "the server is never at rest, so the copy of "
                            + table.table().name() + " must begin under LOCK TABLES" + remedy
                            + ", or give the source a unique key of the table",
                    e);
        }
    }

    private void add(RowImage row) throws InterruptedException {
        table.copied(row, binlog.mark().micros());
        dispatch.added(row, table);
    }

    /** Begins the snapshot, or ends it if the table is followed from here on. */
    private void sendBound(Phase next) throws InterruptedException {
        dispatch.flush(binlog.mark());
        table.enter(next, List.of());
        boolean ends = next == Phase.FOLLOWING;
        dispatch.send(List.of(table.snapshotPart(!ends, ends, binlog.mark().micros())), binlog.mark());
    }
}
