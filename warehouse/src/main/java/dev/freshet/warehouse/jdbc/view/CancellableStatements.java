package dev.freshet.warehouse.jdbc.view;

import dev.freshet.warehouse.WarehouseException;
import dev.freshet.warehouse.jdbc.dialect.JdbcTransaction;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.LoggerFactory;

/** Runs statements that another thread may cancel. A server would go on with one whose connection was merely cut. */
final class CancellableStatements {
    private final Set<Statement> running = ConcurrentHashMap.newKeySet();
    private volatile boolean cancelled;

    void run(JdbcTransaction transaction, String sql) throws SQLException {
        try (Statement statement = transaction.statement()) {
            running.add(statement);
            try {
                requireNotCancelled();
                statement.execute(sql);
            } finally {
                forget(statement);
            }
        }
        // Some functions end early when they are cancelled, with a value and no error.
        requireNotCancelled();
    }

    /** Cancels those that run, and refuses all later ones. */
    synchronized void cancel() {
        cancelled = true;
        for (Statement statement : running) {
            try {
                statement.cancel();
            } catch (SQLException | RuntimeException e) {
                LoggerFactory.getLogger(CancellableStatements.class).debug("cannot cancel a refresh", e);
            }
        }
    }

    /** Waits for a cancelling that is under way, which the driver does not survive if the statement is closed. */
    private synchronized void forget(Statement statement) {
        running.remove(statement);
    }

    private void requireNotCancelled() {
        if (cancelled) {
            throw new WarehouseException(WarehouseException.Kind.OUTAGE, "the table services are stopping");
        }
    }
}
