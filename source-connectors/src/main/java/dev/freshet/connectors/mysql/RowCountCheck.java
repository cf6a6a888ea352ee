package dev.freshet.connectors.mysql;

import dev.freshet.connectors.mysql.cursor.RowCount;
import dev.freshet.connectors.mysql.server.ServerAddress;
import dev.freshet.connectors.mysql.server.SourceServer;
import dev.freshet.connectors.mysql.server.TableName;

/** Counts the rows of a table whose {@link RowCount} is in question, and stops if the binlog lacks some of them. */
final class RowCountCheck {
    private RowCountCheck() {}

    static void run(ServerAddress address, BinlogReader binlog, ChangeDispatcher dispatch, FollowedTable table)
            throws InterruptedException {
        TableName name = table.table().name();
        SourceServer.RowTaker count = row -> {
            dispatch.flush(binlog.mark());
            table.counted(row.getLong(1));
            dispatch.flush(binlog.mark());
        };
        table.schedule().readingBegins();
        try (SourceServer server = SourceServer.connect(address)) {
            new ConsistentScan(server, binlog)
                    .read(name, "SELECT COUNT(*) FROM " + name.sql(), binlog::readThrough, count);
        }
        table.schedule().readingEnds();
    }
}
