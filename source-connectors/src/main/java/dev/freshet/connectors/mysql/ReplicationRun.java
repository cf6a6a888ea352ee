package dev.freshet.connectors.mysql;

import dev.freshet.connectors.agent.ConnectorContext;
import dev.freshet.connectors.mysql.binlog.PositionedCatalog;
import dev.freshet.connectors.mysql.cursor.TableMark.Phase;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One run over one server: it takes up the cursor, follows the binlog, and copies whichever table needs it meanwhile. */
final class ReplicationRun {
    private final ConnectorContext staging;
    private final BinlogSession session;
    private final List<FollowedTable> tables;
    private final BinlogReader binlog;
    private final ChangeDispatcher dispatch;

    ReplicationRun(
            ConnectorContext staging,
            BinlogSession session,
            List<FollowedTable> tables,
            BinlogReader binlog,
            ChangeDispatcher dispatch) {
        this.staging = staging;
        this.session = session;
        this.tables = tables;
        this.binlog = binlog;
        this.dispatch = dispatch;
    }

    /** Sees that the binlog and the tables are those that the cursor knows. */
    void begin() throws InterruptedException {
        binlog.readThrough(binlog.mark().position());
        for (FollowedTable table : tables) {
            table.review(binlog.mark().position());
            if (table.phase() == Phase.TO_COPY || table.phase() == Phase.COPYING) {
                staging.stalled(table.source(), "its table is yet to be copied");
            }
        }
    }

    /** Takes up the tables that start from the present, and sends the cursor that the run starts from. */
    void join() throws InterruptedException {
        for (FollowedTable table : tables) {
            if (table.phase() == Phase.TO_JOIN) {
                PositionedCatalog.Reading reading = session.catalog().read(table.table());
                binlog.readThrough(reading.at());
                table.startFrom(reading.table(), reading.table().layout());
                table.enter(Phase.FOLLOWING, List.of());
            }
        }
        dispatch.flush(binlog.mark());
    }

    void follow() throws InterruptedException {
        while (true) {
            checkRowCounts();
            FollowedTable table = nextToCopy();
            if (table == null) {
                binlog.readNext();
                continue;
            }
            // A watcher may copy it ahead.
            binlog.callWatchers();
            if (table.phase() == Phase.TO_COPY || table.phase() == Phase.COPYING) {
                new TableCopy(session, binlog, dispatch, table, staging).run();
            }
        }
    }

    private void checkRowCounts() throws InterruptedException {
        for (FollowedTable table : tables) {
            if (table.isInQuestion() && table.takesEvents() && table.schedule().isDue()) {
                staging.stalled(table.source(), "its rows are being counted");
                RowCountCheck.run(session.server().address(), binlog, dispatch, table);
            }
        }
    }

    private @Nullable FollowedTable nextToCopy() {
        for (FollowedTable table : tables) {
            if (table.phase() == Phase.COPYING
                    || (table.phase() == Phase.TO_COPY && table.schedule().isDue())) {
                return table;
            }
        }
        return null;
    }
}
