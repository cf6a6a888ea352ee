package dev.freshet.connectors.mysql;

import dev.freshet.connectors.mysql.server.BinlogPosition;
import dev.freshet.connectors.mysql.server.ServerAddress;
import dev.freshet.connectors.mysql.server.SourceServer;
import dev.freshet.connectors.mysql.server.TableName;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/**
 * Reads a table whose engine has no snapshots, such as MyISAM, as it was at one position of the binlog.
 *
 * <p>A query of such a table sees the rows that were there when it began. So it is enough that nobody writes the table
 * from just before the query until its first row. A read lock sees to that. A user who may not take one has to find a
 * moment in which the table is not in use and the binlog does not grow.
 */
final class NonTransactionalScan implements SourceServer.RowTaker {
    private static final Duration LONGEST_SEARCH = Duration.ofSeconds(30);

    /** Hears, before the first row, up to which position the rows hold the table's changes. */
    interface Start {
        void at(BinlogPosition position) throws InterruptedException;
    }

    /** Gives up a query that began while the table may have been written. */
    private static final class Disturbed extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private final BinlogPosition position;
    private final BooleanSupplier beganAtRest;
    private final Start start;
    private final SourceServer.RowTaker rows;
    private boolean begun;

    private NonTransactionalScan(
            BinlogPosition position, BooleanSupplier beganAtRest, Start start, SourceServer.RowTaker rows) {
        this.position = position;
        this.beganAtRest = beganAtRest;
        this.start = start;
        this.rows = rows;
    }

    static boolean isNeeded(SourceServer server, TableName table) {
        return !server.query(
                        "SELECT 1 FROM information_schema.tables JOIN information_schema.engines USING (engine)"
                                + " WHERE table_schema = ? AND table_name = ? AND transactions <> 'YES'",
                        table.database(),
                        table.table())
                .isEmpty();
    }

    static void read(ServerAddress address, TableName table, String select, Start start, SourceServer.RowTaker rows)
            throws InterruptedException {
        try (SourceServer guard = SourceServer.connect(address);
                SourceServer reader = SourceServer.connect(address)) {
            try {
                guard.execute("SET lock_wait_timeout = 1");
                guard.execute("LOCK TABLES " + table.sql() + " READ");
            } catch (FreshetException refusal) {
                readWithoutLock(guard, table, select, start, rows, refusal);
                return;
            }
            // Unlocking fails if the connection, and so the lock, was lost meanwhile.
            BooleanSupplier unlock = () -> {
                guard.execute("UNLOCK TABLES");
                return true;
            };
            new NonTransactionalScan(guard.head(), unlock, start, rows).tryToRead(reader, select);
        }
    }

    @Override
    public void take(ResultSet row) throws SQLException, InterruptedException {
        begin();
        rows.take(row);
    }

    /** A writer logs its change before it lets go of the table, and only then does a query see the change. */
    private static void readWithoutLock(
            SourceServer guard,
            TableName table,
            String select,
            Start start,
            SourceServer.RowTaker rows,
            FreshetException refusal)
            throws InterruptedException {
        long startNanos = System.nanoTime();
        while (System.nanoTime() - startNanos < LONGEST_SEARCH.toNanos()) {
            // A query that is given up leaves its connection of no more use.
            try (SourceServer reader = SourceServer.connect(guard.address())) {
                BinlogPosition head = guard.head();
                BooleanSupplier atRest = () -> guard.head().equals(head);
                if (!isInUse(guard, table)
                        && new NonTransactionalScan(head, atRest, start, rows).tryToRead(reader, select)) {
                    return;
                }
            }
            Thread.sleep(10);
        }
        throw new FreshetException(
                refusal.fault(),
                table + " has no snapshots and the server is never at rest, so its copy must begin under LOCK"
                        + " TABLES"
                        + (refusal.fault() == Fault.ENVIRONMENT
                                ? ", which failed (" + refusal.getMessage() + "); end the long statements that write it"
                                : "; grant that")
                        + ", or give the source a unique key of the table",
                refusal);
    }

    private static boolean isInUse(SourceServer server, TableName table) {
        return server
                .query("SHOW OPEN TABLES FROM " + TableName.quoted(table.database()) + " WHERE In_use > 0")
                .stream()
                .anyMatch(open -> open.get(1).equalsIgnoreCase(table.table()));
    }

    private boolean tryToRead(SourceServer reader, String select) throws InterruptedException {
        try {
            // Otherwise the query would wait behind a writer that waits for the lock.
            reader.stream(select.replaceFirst("SELECT", "SELECT HIGH_PRIORITY"), this);
            begin();
            return true;
        } catch (Disturbed e) {
            return false;
        }
    }

    private void begin() throws InterruptedException {
        if (!begun) {
            if (!beganAtRest.getAsBoolean()) {
                throw new Disturbed();
            }
            begun = true;
            start.at(position);
        }
    }
}
