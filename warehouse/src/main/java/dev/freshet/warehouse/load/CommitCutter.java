package dev.freshet.warehouse.load;

import dev.freshet.records.spec.GroupSpec;
import java.time.Duration;

/** Decides when rows leave the backlog, and where one commit ends and the next begins. */
final class CommitCutter {
    /** The least time from a commit to one that only moves the position. */
    static final long IDLE_PAUSE_NANOS = Duration.ofMillis(5).toNanos();

    /** The size of its parts at which a commit is cut, at the next end of a source transaction. */
    private static final long MAX_COMMIT_BYTES = 64 << 20;

    /** So many rows take long enough to fold and stage that the warehouse should not stand idle meanwhile. */
    static final int LARGE_COMMIT_ROWS = 32_768;

    sealed interface Decision {}

    /** Nothing is to be done for this long, unless something changes. */
    record Wait(long nanos) implements Decision {}

    /** The batch joins the open commit, which is then either committed or left open for more. */
    record Take(ChangeBatch batch, boolean endsCommit) implements Decision {}

    private final LoadBacklog backlog;
    private final CommitTurns turns;
    private final int groupMaxRows;
    private final long everyNanos;
    private long lastRowsNanos;
    private long lastCommitNanos;
    private long flushThrough;

    CommitCutter(GroupSpec group, LoadBacklog backlog, CommitTurns turns, long nowNanos) {
        this.backlog = backlog;
        this.turns = turns;
        this.groupMaxRows = group.maxRows();
        this.everyNanos = group.every().toNanos();
        this.lastRowsNanos = nowNanos - everyNanos;
        this.lastCommitNanos = nowNanos - IDLE_PAUSE_NANOS;
    }

    void flushThrough(long position) {
        flushThrough = Math.max(flushThrough, position);
    }

    void committed(long nowNanos) {
        lastCommitNanos = nowNanos;
    }

    /**
     * Takes the open commit's next batch from the backlog, if it is time to.
     *
     * @param warehouseIsBusy whether the commit before the open one has yet to finish
     */
    Decision decide(PendingCommit open, boolean warehouseIsBusy, long nowNanos) {
        boolean canEnd = backlog.hasWholeTransaction() || open.endsWithTransaction();
        if (!canEnd) {
            return backlog.hasRoom() ? new Wait(GroupLoad.UNTIL_WOKEN) : new Take(backlog.takeUnfinished(), false);
        }
        long maxRows = Math.min(groupMaxRows, turns.mostRows());
        long rowsWait = nanosUntilRowsAreDue(open, maxRows, warehouseIsBusy, nowNanos);
        if (rowsWait <= 0) {
            if (!warehouseIsBusy && awaitsTurn(open)) {
                return new Wait(GroupLoad.UNTIL_WOKEN);
            }
            lastRowsNanos = nowNanos;
            return new Take(backlog.takeWhole(maxRows - open.size()), true);
        }
        long positionWait = open.size() == 0 && backlog.startsEmpty() && !warehouseIsBusy
                ? IDLE_PAUSE_NANOS - (nowNanos - lastCommitNanos)
                : GroupLoad.UNTIL_WOKEN;
        if (positionWait <= 0) {
            return awaitsTurn(open) ? new Wait(GroupLoad.UNTIL_WOKEN) : new Take(backlog.takeWhole(0), true);
        } else if (backlog.hasRoom()) {
            return new Wait(Math.min(rowsWait, positionWait));
        }
        // Memory is short before the commit is due. Folded rows take less, and can spill. But a transaction that
        // fills memory alone starts a commit of its own, so that those before it need not wait for its end.
        boolean endsCommit = !backlog.hasWholeTransaction();
        return new Take(backlog.takeWhole(maxRows - open.size()), endsCommit);
    }

    /** A commit is cut only when its turn has come, so that it takes in all that arrives until then. */
    private boolean awaitsTurn(PendingCommit open) {
        long oldestMicros = open.endsWithTransaction() ? open.oldestStagedMicros() : backlog.oldestStagedMicros();
        return !turns.take(open.size() + backlog.wholeSize(), oldestMicros) && backlog.hasRoom();
    }

    private long nanosUntilRowsAreDue(PendingCommit open, long maxRows, boolean warehouseIsBusy, long nowNanos) {
        long size = open.size() + backlog.wholeSize();
        if (size >= maxRows || open.partBytes() >= MAX_COMMIT_BYTES) {
            return 0;
        } else if (size == 0 || (warehouseIsBusy && size < LARGE_COMMIT_ROWS)) {
            // Cutting a small commit early would only make the rows behind it wait for one commit more.
            return GroupLoad.UNTIL_WOKEN;
        }
        return open.from() < flushThrough ? 0 : everyNanos - (nowNanos - lastRowsNanos);
    }
}
