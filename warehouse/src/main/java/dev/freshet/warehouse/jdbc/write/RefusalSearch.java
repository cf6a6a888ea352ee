package dev.freshet.warehouse.jdbc.write;

import dev.freshet.records.pack.RowPack;
import dev.freshet.warehouse.jdbc.dialect.JdbcTransaction;
import dev.freshet.warehouse.jdbc.dialect.WarehouseDatabase;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes packs, and finds by halving the rows that the database refuses.
 *
 * <p>A transaction pays nothing for this until a write fails. Then it starts over, and from there on each write stands
 * behind a savepoint. Where there are no savepoints every failure starts it over, knowing one more run of rows to
 * halve. It must then make the same writes in the same order each time.
 */
public final class RefusalSearch {
    /** One way of writing a pack. */
    interface Write {
        void apply(JdbcTransaction transaction, RowPack rows) throws SQLException;
    }

    /** Deals with rows of which the database has refused some. */
    interface Outcome {
        /** Returns false to have them halved, which a single row cannot be. */
        boolean dealWith(RowPack rows, SQLException why) throws SQLException;
    }

    /** The body of a transaction, which may be run more than once. */
    public interface Work<T> {
        T run(JdbcTransaction transaction, RefusalSearch search) throws SQLException;
    }

    /** The transaction must be rolled back and run again. */
    private static final class StartOver extends RuntimeException {
        private StartOver() {
            super(null, null, false, false);
        }
    }

    private record Run(long write, int from, int to) {}

    private record TableKey(String table, ByteBuffer key) {}

    private final WarehouseDatabase database;
    private final Map<Run, SQLException> knownRefusals = new HashMap<>();
    private final Set<TableKey> pinned = new HashSet<>();
    private long writes;
    private boolean guarded;

    private RefusalSearch(WarehouseDatabase database) {
        this.database = database;
    }

    /**
     * Runs the work, as often as the search needs, and commits.
     *
     * @param onRollback hears of each run that did not commit
     */
    public static <T> T transact(WarehouseDatabase database, Work<T> work, Runnable onRollback) throws SQLException {
        RefusalSearch search = new RefusalSearch(database);
        while (true) {
            boolean committed = false;
            int pinnedBefore = search.pinned.size();
            search.writes = 0;
            try (JdbcTransaction transaction = database.begin()) {
                T result = work.run(transaction, search);
                if (search.pinned.size() == pinnedBefore) {
                    transaction.commit();
                    committed = true;
                    return result;
                }
            } catch (StartOver e) {
                // The search has noted what failed, and the next run goes on from that.
            } finally {
                if (search.pinned.size() > pinnedBefore) {
                    // The next run makes other writes.
                    search.knownRefusals.clear();
                }
                if (!committed) {
                    onRollback.run();
                }
            }
        }
    }

    WarehouseDatabase database() {
        return database;
    }

    /** Says that a row was vacated, but stays as it is. The transaction runs again, and leaves the row its values. */
    void pin(String table, ByteBuffer key) {
        pinned.add(new TableKey(table, key));
    }

    boolean isPinned(String table, ByteBuffer key) {
        return pinned.contains(new TableKey(table, key));
    }

    void write(JdbcTransaction transaction, Write write, RowPack rows, Outcome outcome) throws SQLException {
        if (!rows.isEmpty()) {
            write(transaction, write, rows, new Run(writes++, 0, rows.size()), outcome);
        }
    }

    private void write(JdbcTransaction transaction, Write write, RowPack all, Run run, Outcome outcome)
            throws SQLException {
        RowPack rows = all.slice(run.from(), run.to());
        SQLException refusal = knownRefusals.get(run);
        if (refusal == null) {
            refusal = attempt(transaction, write, rows, run);
        }
        if (refusal != null && !outcome.dealWith(rows, refusal)) {
            int middle = (run.from() + run.to()) >>> 1;
            write(transaction, write, all, new Run(run.write(), run.from(), middle), outcome);
            write(transaction, write, all, new Run(run.write(), middle, run.to()), outcome);
        }
    }

    /** Returns the refusal, of which nothing is left in the table; null if the rows are written. */
    private @Nullable SQLException attempt(JdbcTransaction transaction, Write write, RowPack rows, Run run)
            throws SQLException {
        if (guarded) {
            transaction.execute("SAVEPOINT freshet_write");
        }
        try {
            write.apply(transaction, rows);
            return null;
        } catch (SQLException e) {
            if (database.classify(e) != WarehouseDatabase.Trouble.REFUSAL) {
                throw e;
            } else if (!guarded) {
                throw startOver(run, e);
            }
            transaction.execute("ROLLBACK TO SAVEPOINT freshet_write");
            return e;
        }
    }

    private StartOver startOver(Run run, SQLException refusal) {
        if (database.hasSavepoints()) {
            guarded = true;
        } else {
            knownRefusals.put(run, refusal);
        }
        return new StartOver();
    }
}
