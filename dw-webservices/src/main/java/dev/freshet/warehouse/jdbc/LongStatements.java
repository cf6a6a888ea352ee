package dev.freshet.warehouse.jdbc;

import dev.freshet.warehouse.WarehouseException;
import dev.freshet.warehouse.jdbc.dialect.Database;
import dev.freshet.warehouse.jdbc.dialect.Transaction;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.LoggerFactory;

/** Runs statements that another thread may cancel. A server would go on with one whose connection was merely cut. */
final class LongStatements {
    private final Set<Statement> running = ConcurrentHashMap.newKeySet();
    private volatile boolean cancelled;

    void run(Transaction transaction, String sql) throws SQLException {
        try (Statement statement = transaction.statement()) {
            running.add(statement);
            try {
                requireNotCancelled();
                statement.execute(sql);
            } finally {
                running.remove(statement);
            }
        }
        // Some functions end early when they are cancelled, with a value and no error.
        requireNotCancelled();
    }

    /** Cancels those that run, and refuses all later ones. */
    void cancel() {
        cancelled = true;
        for (Statement statement : running) {
            try {
                statement.cancel();
            } catch (SQLException e) {
                LoggerFactory.getLogger(LongStatements.class).debug("cannot cancel a refresh: {}", Database.reason(e));
            }
        }
    }

    private void requireNotCancelled() {
        if (cancelled) {
            throw new WarehouseException(WarehouseException.Kind.OUTAGE, "the table services are stopping");
        }
    }
}
