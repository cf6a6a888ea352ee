package dev.freshet.warehouse.jdbc.view;

import dev.freshet.records.Messages;
import dev.freshet.records.bytes.Digest;
import dev.freshet.records.spec.ViewSpec;
import dev.freshet.warehouse.RefreshRequest;
import dev.freshet.warehouse.WarehouseException;
import dev.freshet.warehouse.jdbc.catalog.PositionRow;
import dev.freshet.warehouse.jdbc.catalog.SqlFailures;
import dev.freshet.warehouse.jdbc.dialect.JdbcTransaction;
import dev.freshet.warehouse.jdbc.dialect.WarehouseDatabase;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The refreshes of one view, one at a time. A view is a table: it is built aside and swapped in when it is new or its
 * definition has changed, and from then on its rows are replaced within one transaction.
 */
final class StoredView {
    /** How often partitions are recomputed before it is taken that only the whole view will catch up with its input. */
    private static final int MOST_ATTEMPTS = 3;

    private final WarehouseDatabase database;
    private final String pipeline;
    private final ViewRecords records;
    private final ChangeMarks marks;
    private final CancellableStatements statements;
    private final ViewSpec view;
    private final String table;
    private final String result;
    private boolean tableIsThere;
    private boolean lastFailed;

    StoredView(
            WarehouseDatabase database,
            String pipeline,
            ViewRecords records,
            ChangeMarks marks,
            CancellableStatements statements,
            ViewSpec view) {
        this.database = database;
        this.pipeline = pipeline;
        this.records = records;
        this.marks = marks;
        this.statements = statements;
        this.view = view;
        this.table = database.quote(view.name());
        // The query may end in a comment.
        this.result = "SELECT * FROM (" + view.sql() + "\n) AS freshet_view";
    }

    synchronized boolean refresh(RefreshRequest refresh) {
        try {
            Optional<Boolean> changed = refreshInPlace(refresh);
            if (changed.isEmpty()) {
                build(refresh);
            }
            lastFailed = false;
            return changed.orElse(true);
        } catch (SQLException e) {
            WarehouseException failure = SqlFailures.of(database, this + " fails", e, WarehouseException.Kind.HALT);
            // Its table may have been dropped or altered, which building it anew mends.
            lastFailed |= failure.kind() == WarehouseException.Kind.HALT;
            throw failure;
        }
    }

    @Override
    public String toString() {
        return "view " + Messages.quote(view.name());
    }

    /** Says whether any row was recomputed, unless the view has to be built. */
    private Optional<Boolean> refreshInPlace(RefreshRequest refresh) throws SQLException {
        try (JdbcTransaction transaction = database.begin()) {
            Optional<ViewRecords.Entry> entry = records.lock(transaction, view.name());
            requireFence(transaction, refresh);
            tableIsThere = (tableIsThere && !lastFailed) || database.exists(transaction, view.name());
            boolean current = tableIsThere
                    && !lastFailed
                    && entry.isPresent()
                    && entry.get().definition().equals(view.definition())
                    && entry.get().logId().equals(refresh.logId());
            Optional<Boolean> changed = Optional.empty();
            if (current) {
                changed = Optional.of(update(transaction, refresh, entry.get().seen()));
            } else {
                reserve(transaction, entry.isPresent());
            }
            transaction.commit();
            return changed;
        }
    }

    private void reserve(JdbcTransaction transaction, boolean onRecord) throws SQLException {
        if (tableIsThere && (!onRecord || records.isLoaded(transaction, view.name()))) {
            tableIsThere = false;
            throw new WarehouseException(
                    WarehouseException.Kind.HALT,
                    this
                            + " would replace a table that is not this pipeline's view; drop that, or choose another name");
        } else if (onRecord) {
            records.invalidate(transaction, view.name());
        } else {
            records.enter(transaction, view.name());
        }
    }

    private void build(RefreshRequest refresh) throws SQLException {
        String aside = "freshet_next_" + Digest.hex(pipeline + '\0' + view.name());
        try (JdbcTransaction transaction = database.begin()) {
            database.views().requireOnlyReads(transaction, view.sql());
            List<Long> seen = versions(transaction);
            // A crash can leave either behind.
            transaction.execute("DROP TABLE IF EXISTS " + aside);
            transaction.execute("DROP TABLE IF EXISTS " + aside + "_old");
            compute(transaction, database.views().createAs(transaction, aside, result));
            requireFence(transaction, refresh);
            if (tableIsThere) {
                database.alterations().replace(transaction, Map.of(view.name(), aside));
            } else {
                transaction.execute("ALTER TABLE " + aside + " RENAME TO " + table);
            }
            finish(transaction, refresh, new ChangeMarks.Changes(PartitionSet.all(), seen));
            transaction.commit();
        }
    }

    /**
     * Each statement may see later commits than the one before. So the marks are read again after the rows: if they
     * name no further partition, the ones that were skipped were current at the instant that the others were read.
     */
    private boolean update(JdbcTransaction transaction, RefreshRequest refresh, List<Long> seen) throws SQLException {
        Optional<ViewSpec.Partitioning> sound =
                view.partitioning().filter(by -> !database.views().mayReadAsText(view.sql(), by.inputColumn()));
        if (sound.isPresent() && seen.size() == view.inputs().size()) {
            ViewSpec.Partitioning by = sound.get();
            ChangeMarks.Changes changes = marks.since(transaction, view, seen);
            if (changes.partitions().isEmpty()) {
                return false;
            }
            for (int attempt = 0;
                    attempt < MOST_ATTEMPTS && !changes.partitions().isAll();
                    attempt++) {
                String condition = changes.partitions().condition(database.quote(by.column()), by, database.sql());
                recompute(transaction, " WHERE " + condition);
                ChangeMarks.Changes meanwhile = marks.since(transaction, view, seen);
                if (changes.partitions().covers(meanwhile.partitions())) {
                    finish(transaction, refresh, changes);
                    return true;
                }
                changes = meanwhile;
            }
        }
        List<Long> versions = versions(transaction);
        recompute(transaction, "");
        finish(transaction, refresh, new ChangeMarks.Changes(PartitionSet.all(), versions));
        return true;
    }

    private void recompute(JdbcTransaction transaction, String where) throws SQLException {
        statements.run(transaction, "DELETE FROM " + table + where);
        compute(transaction, "INSERT INTO " + table + " " + result + where);
    }

    private void compute(JdbcTransaction transaction, String statement) throws SQLException {
        database.views().enterQueryMode(transaction);
        statements.run(transaction, statement);
        database.views().leaveQueryMode(transaction);
    }

    private void finish(JdbcTransaction transaction, RefreshRequest refresh, ChangeMarks.Changes done)
            throws SQLException {
        records.update(
                transaction, view.name(), new ViewRecords.Entry(view.definition(), refresh.logId(), done.versions()));
        marks.note(transaction, view, done.partitions());
    }

    /** To be read before the rows are, so that they never claim more than the rows have. */
    private List<Long> versions(JdbcTransaction transaction) throws SQLException {
        return view.partitioning().isPresent() ? marks.versions(transaction, view) : List.of();
    }

    private void requireFence(JdbcTransaction transaction, RefreshRequest refresh) throws SQLException {
        new PositionRow(database, pipeline, refresh.group())
                .requireFence(transaction, refresh.logId(), refresh.fence());
    }
}
