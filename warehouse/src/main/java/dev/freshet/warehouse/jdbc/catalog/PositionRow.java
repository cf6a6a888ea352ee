package dev.freshet.warehouse.jdbc.catalog;

import dev.freshet.records.Messages;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.TextFormatter;
import dev.freshet.records.type.Times;
import dev.freshet.warehouse.Claim;
import dev.freshet.warehouse.Commit;
import dev.freshet.warehouse.WarehouseException;
import dev.freshet.warehouse.jdbc.dialect.JdbcTransaction;
import dev.freshet.warehouse.jdbc.dialect.WarehouseDatabase;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** A group's row of {@link WarehouseCatalog#POSITIONS}, on which exactly-once rests. */
public final class PositionRow {
    /** What the row holds. */
    public record State(String logId, Claim claim, long refusedRows) {}

    private static final String THIS_ROW = " WHERE pipeline = ? AND commit_group = ?";

    private final WarehouseDatabase database;
    private final String pipeline;
    private final String group;

    public PositionRow(WarehouseDatabase database, String pipeline, String group) {
        this.database = database;
        this.pipeline = pipeline;
        this.group = group;
    }

    /** The claims on all of a pipeline's groups, in the order of their names. */
    public static List<Claim> claims(
            WarehouseDatabase database, JdbcTransaction transaction, String pipeline, String locking)
            throws SQLException {
        return transaction.list(
                select(database) + " WHERE pipeline = ? ORDER BY commit_group" + locking,
                row -> read(row).claim(),
                pipeline);
    }

    /** Waits for a commit in flight, past which a plain read would see the old position. */
    public Optional<State> lock(JdbcTransaction transaction) throws SQLException {
        return find(transaction, database.sql().lockingClause());
    }

    /** Fails unless a claim still stands. It takes no lock, so it neither waits for a commit nor holds one up. */
    public void requireFence(JdbcTransaction transaction, String logId, long fence) throws SQLException {
        State state = find(transaction, "").orElseThrow(this::gone);
        requireLog(state, logId);
        if (state.claim().fence() != fence) {
            throw takenOver();
        }
    }

    /** Takes the next fence. */
    public Claim claim(JdbcTransaction transaction, String logId, long logEnd) throws SQLException {
        State state = lock(transaction).orElse(null);
        if (state == null) {
            transaction.update(
                    "INSERT INTO freshet_positions (pipeline, commit_group, log_id, fence, position, staged_at,"
                            + " refused_rows) VALUES (?, ?, ?, 1, ?, ?, 0)",
                    pipeline,
                    group,
                    logId,
                    Claim.START,
                    time(0));
            return new Claim(1, Claim.START, 0);
        }
        requireLog(state, logId);
        requireCurrentLog(transaction, logId, logEnd);
        transaction.update("UPDATE freshet_positions SET fence = fence + 1" + THIS_ROW, pipeline, group);
        Claim last = state.claim();
        return new Claim(last.fence() + 1, last.position(), last.stagedMicros());
    }

    /** Moves the position, or else returns how many rows were refused when this very commit was made before. */
    public OptionalLong move(JdbcTransaction transaction, Commit commit) throws SQLException {
        int moved = transaction.update(
                "UPDATE freshet_positions SET position = ?, staged_at = ?, refused_rows = 0" + THIS_ROW
                        + " AND log_id = ? AND fence = ? AND position = ?",
                commit.to(),
                time(commit.stagedMicros()),
                pipeline,
                group,
                commit.logId(),
                commit.fence(),
                commit.from());
        return moved == 1 ? OptionalLong.empty() : OptionalLong.of(refusedEarlier(transaction, commit));
    }

    public void noteRefused(JdbcTransaction transaction, long rows) throws SQLException {
        transaction.update("UPDATE freshet_positions SET refused_rows = ?" + THIS_ROW, rows, pipeline, group);
    }

    public void requireLog(State state, String logId) {
        if (!state.logId().equals(logId)) {
            throw SqlFailures.fatal(this + " was loaded from another data folder (log " + Messages.quote(state.logId())
                    + ", not " + Messages.quote(logId)
                    + "); use that folder, or run \"freshet rebuild\" with --lost-data-folder if it is gone, or "
                    + startOver());
        }
    }

    public WarehouseException gone() {
        return SqlFailures.fatal(
                this + " has lost its position: the warehouse was wiped or restored; restore its latest"
                        + " state, or drop the pipeline's tables and load again with a new data folder");
    }

    @Override
    public String toString() {
        return "group " + Messages.quote(group) + " in " + database.name();
    }

    /** It asks of all groups, or an old copy would take over the slow ones before a faster one gave it away. */
    private void requireCurrentLog(JdbcTransaction transaction, String logId, long logEnd) throws SQLException {
        long furthest = transaction
                .first(
                        "SELECT MAX(position) FROM freshet_positions WHERE pipeline = ? AND log_id = ?",
                        row -> row.getLong(1),
                        pipeline,
                        logId)
                .orElse(Claim.START);
        if (furthest > logEnd) {
            throw SqlFailures.fatal(database.name() + " has come to log position " + furthest + ", but the log ends at "
                    + logEnd + ": the data folder is an older copy; start with the current one, or take a new one and, "
                    + startOver());
        }
    }

    private long refusedEarlier(JdbcTransaction transaction, Commit commit) throws SQLException {
        State state = lock(transaction).orElseThrow(this::gone);
        requireLog(state, commit.logId());
        Claim stored = state.claim();
        if (stored.fence() > commit.fence()) {
            throw takenOver();
        } else if (stored.fence() < commit.fence() || stored.position() != commit.to()) {
            throw SqlFailures.fatal(this + " is at position " + stored.position() + " under fence " + stored.fence()
                    + ", not at " + commit.from() + " under " + commit.fence() + ": the warehouse was restored or"
                    + " edited; restart to go on from there if the log still reaches back, or " + startOver());
        }
        return state.refusedRows();
    }

    private Optional<State> find(JdbcTransaction transaction, String locking) throws SQLException {
        return transaction.first(select(database) + THIS_ROW + locking, PositionRow::read, pipeline, group);
    }

    private WarehouseException takenOver() {
        return SqlFailures.fatal(this + " was taken over by another staging area; run only one for a pipeline");
    }

    private String startOver() {
        return "to start over, drop the pipeline's tables and run: DELETE FROM freshet_positions WHERE pipeline = "
                + SqlFailures.literal(pipeline);
    }

    private static String select(WarehouseDatabase database) {
        return "SELECT log_id, fence, position, " + database.sql().asTimestamp("staged_at")
                + ", refused_rows FROM freshet_positions";
    }

    private static State read(ResultSet row) throws SQLException {
        long stagedMicros = Times.micros(row.getObject(4, LocalDateTime.class));
        return new State(row.getString(1), new Claim(row.getLong(2), row.getLong(3), stagedMicros), row.getLong(5));
    }

    /** Every session is in UTC. */
    private static String time(long micros) {
        ByteWriter text = new ByteWriter();
        TextFormatter.writeTimestamp(micros, ' ', text);
        return text.toString();
    }
}
