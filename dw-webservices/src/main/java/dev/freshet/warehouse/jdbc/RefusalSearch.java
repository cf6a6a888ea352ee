package dev.freshet.warehouse.jdbc;

import dev.freshet.records.pack.RowPack;
import dev.freshet.warehouse.jdbc.dialect.Database;
import dev.freshet.warehouse.jdbc.dialect.Transaction;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes packs, and finds by halving the rows that the database refuses.
 *
 * <p>A transaction pays nothing for this until a write fails. Then it starts over, and from there on each write stands
 * behind a savepoint. Where there are no savepoints every failure starts it over, knowing one more run of rows to
 * halve. It must then make the same writes in the same order each time.
 */
final class RefusalSearch {
    /** One way of writing a pack. */
    interface Write {
        void apply(Transaction transaction, RowPack rows) throws SQLException;
    }

    /** Deals with a single row that the database refused. */
    interface Outcome {
        void refused(RowPack row, SQLException why) throws SQLException;
    }

    /** The transaction must be rolled back and run again, after {@link #rewind}. */
    static final class StartOver extends RuntimeException {
        private StartOver() {
            super(null, null, false, false);
        }
    }

    private record Run(long write, int from, int to) {}

    private final Database database;
    private final Map<Run, SQLException> knownRefusals = new HashMap<>();
    private long writes;
    private boolean guarded;

    RefusalSearch(Database database) {
        this.database = database;
    }

    Database database() {
        return database;
    }

    void rewind() {
        writes = 0;
    }

    void write(Transaction transaction, Write write, RowPack rows, Outcome outcome) throws SQLException {
        if (!rows.isEmpty()) {
            write(transaction, write, rows, new Run(writes++, 0, rows.size()), outcome);
        }
    }

    private void write(Transaction transaction, Write write, RowPack all, Run run, Outcome outcome)
            throws SQLException {
        RowPack rows = all.slice(run.from(), run.to());
        SQLException refusal = knownRefusals.get(run);
        if (refusal == null) {
            refusal = attempt(transaction, write, rows, run);
        }
        if (refusal != null && rows.size() == 1) {
            outcome.refused(rows, refusal);
        } else if (refusal != null) {
            int middle = (run.from() + run.to()) >>> 1;
            write(transaction, write, all, new Run(run.write(), run.from(), middle), outcome);
            write(transaction, write, all, new Run(run.write(), middle, run.to()), outcome);
        }
    }

    /** Returns the refusal, of which nothing is left in the table; null if the rows are written. */
    private @Nullable SQLException attempt(Transaction transaction, Write write, RowPack rows, Run run)
            throws SQLException {
        if (guarded) {
            transaction.execute("SAVEPOINT freshet_write");
        }
        try {
            write.apply(transaction, rows);
            return null;
        } catch (SQLException e) {
            if (database.classify(e) != Database.Trouble.REFUSAL) {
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
