package dev.freshet.connectors.mysql;

import dev.freshet.connectors.agent.ConnectorContext;
import dev.freshet.connectors.mysql.binlog.PositionedCatalog;
import dev.freshet.connectors.mysql.cursor.RowCount;
import dev.freshet.connectors.mysql.cursor.TableMark.Phase;
import dev.freshet.connectors.mysql.rows.RowImage;
import dev.freshet.connectors.mysql.server.BinlogPosition;
import dev.freshet.connectors.mysql.server.SourceServer;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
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
    private static final int REFUSED_BYTES = 256 << 10;

    /** Gives up a copy before its first row. */
    private static final class AlteredMeanwhile extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private final BinlogSession session;
    private final BinlogReader binlog;
    private final ChangeDispatcher dispatch;
    private final FollowedTable table;
    private final ConnectorContext staging;

    TableCopy(
            BinlogSession session,
            BinlogReader binlog,
            ChangeDispatcher dispatch,
            FollowedTable table,
            ConnectorContext staging) {
        this.session = session;
        this.binlog = binlog;
        this.dispatch = dispatch;
        this.table = table;
        this.staging = staging;
    }

    /** Returns early, with the table still to be copied, if it is missing for the moment or falls into doubt. */
    void run() throws InterruptedException {
        boolean resumes =
                table.phase() == Phase.COPYING && !table.table().rangeKey().isEmpty();
        if (!resumes && !startFromCatalog()) {
            return;
        }
        staging.notice(table.source()
                + (resumes ? ": going on with the copy of " : ": copying ")
                + table.table().name());
        staging.stalled(table.source(), "its table is being copied");
        table.schedule().readingBegins();
        // The reader asks the catalog meanwhile, which it must not do inside this connection's snapshot.
        try (SourceServer server = SourceServer.connect(session.server().address())) {
            if (table.table().rangeKey().isEmpty()) {
                copyWhole(server);
            } else {
                copyByRanges(server);
            }
        }
        table.schedule().readingEnds();
        if (table.phase() == Phase.FOLLOWING) {
            staging.notice(table.source() + ": copied, and following from "
                    + binlog.mark().position());
        }
    }

    private boolean startFromCatalog() throws InterruptedException {
        table.enter(Phase.TO_COPY, List.of());
        PositionedCatalog.Reading reading;
        try {
            reading = session.catalog().read(table.table());
        } catch (FreshetException e) {
            if (e.fault() == Fault.INPUT && table.schedule().awaitReturn()) {
                return false;
            }
            dispatch.flush(binlog.mark());
            throw e;
        }
        binlog.readThrough(reading.at());
        table.startFrom(reading.table(), reading.table().layout());
        return true;
    }

    private void copyByRanges(SourceServer server) throws InterruptedException {
        if (table.phase() == Phase.TO_COPY) {
            sendBound(Phase.COPYING);
        }
        KeyRanges ranges = new KeyRanges(server);
        while (table.phase() == Phase.COPYING) {
            accountForChanges(server);
            KeyRanges.Range range;
            try {
                range = ranges.after(table.table(), table.mark().copiedThrough());
            } catch (FreshetException e) {
                catchUpAndReview();
                if (table.phase() == Phase.COPYING) {
                    throw e;
                }
                return;
            }
            binlog.readThrough(server.head());
            if (range.isLast()) {
                table.review(binlog.mark().position());
            }
            if (table.phase() == Phase.COPYING && table.changes().changedKeys().isComplete()) {
                for (RowImage row : range.rows()) {
                    add(row);
                }
                sendRefusedOver(0);
                table.enter(Phase.COPYING, range.lastKey());
                dispatch.flush(binlog.mark());
                if (range.isLast()) {
                    sendBound(Phase.FOLLOWING);
                }
            }
        }
    }

    /** A query may have failed because the table was altered under it, which puts the table in doubt. */
    private void catchUpAndReview() throws InterruptedException {
        binlog.readThrough(session.server().head());
        table.review(binlog.mark().position());
    }

    /** Sees to it that every change so far is either seen by the next query, or among the changed keys. */
    private void accountForChanges(SourceServer server) throws InterruptedException {
        ChangedKeys changedKeys = table.changes().changedKeys();
        if (!changedKeys.isComplete()) {
            new ConsistentScan(server, binlog).awaitCommits();
            changedKeys.startOver();
        } else if (server.showsAllBefore(binlog.mark().position())) {
            changedKeys.startOver();
        }
    }

    /** With no key to tell rows apart, the copy must meet the binlog at one exact place. It is one transaction. */
    private void copyWhole(SourceServer server) throws InterruptedException {
        SourceServer.RowTaker rows = row -> add(RowImage.of(row, table.table()));
        try {
            new ConsistentScan(server, binlog)
                    .read(table.table().name(), table.table().select(), this::beginAt, rows);
        } catch (AlteredMeanwhile e) {
            return;
        }
        if (table.table().source().isKeyed()) {
            sendRefusedOver(0);
            sendBound(Phase.FOLLOWING);
        } else {
            table.enter(Phase.FOLLOWING, List.of());
            dispatch.flush(binlog.mark());
        }
    }

    private void beginAt(BinlogPosition position) throws InterruptedException {
        binlog.readThrough(position);
        // The table's statements were passed over with its rows.
        if (!session.catalog().describe(table.table()).layout().equals(table.layout())) {
            throw new AlteredMeanwhile();
        }
        table.countFrom(RowCount.EMPTY);
        sendBound(Phase.TO_COPY);
    }

    private void add(RowImage row) throws InterruptedException {
        table.changes().copied(row, binlog.mark().micros());
        dispatch.added(row, table);
        sendRefusedOver(REFUSED_BYTES);
    }

    private void sendRefusedOver(long bytes) throws InterruptedException {
        if (table.changes().refusedBytes() > bytes) {
            dispatch.sendFragment(List.of(table.changes().takeRefused()));
        }
    }

    /** Begins the snapshot, or ends it if the table is followed from here on. */
    private void sendBound(Phase next) throws InterruptedException {
        dispatch.flush(binlog.mark());
        table.enter(next, List.of());
        boolean ends = next == Phase.FOLLOWING;
        dispatch.send(
                List.of(table.changes().snapshotPart(!ends, ends, binlog.mark().micros())), binlog.mark());
    }
}
