package dev.freshet.connectors.mysql;

import dev.freshet.connectors.mysql.server.BinlogPosition;
import dev.freshet.connectors.mysql.server.SourceServer;
import dev.freshet.connectors.mysql.server.TableName;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import java.time.Duration;

/** Queries a table as it is at one exact position of the binlog, which the reader has not yet passed. */
final class ConsistentScan {
    /** Longer than a commit waits for a semi-synchronous replica. A server may be too busy ever to have none under way. */
    private static final Duration LONGEST_COMMIT = Duration.ofSeconds(15);

    private static final int LOCK_FREE_TRIES = 200;

    private final SourceServer server;
    private final BinlogReader binlog;

    /** The connection must not be the reader's, which asks the catalog while a snapshot is open. */
    ConsistentScan(SourceServer server, BinlogReader binlog) {
        this.server = server;
        this.binlog = binlog;
    }

    void read(TableName table, String select, NonTransactionalScan.Start start, SourceServer.RowTaker rows)
            throws InterruptedException {
        if (NonTransactionalScan.isNeeded(server, table)) {
            NonTransactionalScan.read(server.address(), table, select, start, rows);
        } else {
            start.at(openSnapshot(table));
            server.stream(select, rows);
            server.execute("COMMIT");
        }
    }

    /** Waits until queries see all that the reader has passed. */
    void awaitCommits() throws InterruptedException {
        long startNanos = System.nanoTime();
        while (!server.showsAllBefore(binlog.mark().position())
                && System.nanoTime() - startNanos < LONGEST_COMMIT.toNanos()) {
            Thread.sleep(1);
        }
    }

    /** Returns a position before which the snapshot has all of the table's changes, and after which it has none. */
    private BinlogPosition openSnapshot(TableName table) throws InterruptedException {
        String begin = "START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY";
        if (server.isMariaDb()) {
            awaitCommits();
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
        try (SourceServer locker = SourceServer.connect(server.address())) {
            locker.execute("SET lock_wait_timeout = 1");
            locker.execute("LOCK TABLES " + table.sql() + " READ");
            server.execute(begin);
            return server.head();
        } catch (FreshetException e) {
            String remedy = e.fault() == Fault.ENVIRONMENT
                    ? ", which failed (" + e.getMessage() + "); end the long transactions that write it"
                    : "; grant that";
            throw new FreshetException(
                    e.fault(),
                    "the server is never at rest, so the copy of "
                            + table + " must begin under LOCK TABLES" + remedy
                            + ", or give the source a unique key of the table",
                    e);
        }
    }
}
