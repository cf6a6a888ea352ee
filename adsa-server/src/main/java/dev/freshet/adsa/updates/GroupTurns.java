package dev.freshet.adsa.updates;

import dev.freshet.adsa.schedule.UpdateTask;
import dev.freshet.warehouse.Claim;
import dev.freshet.warehouse.load.CommitTurns;
import dev.freshet.warehouse.load.LoadedCommit;
import java.time.Duration;
import java.util.Collections;
import java.util.Set;

/** One group's commits as jobs. They run on the loader's own threads, so a free track costs them only a lock. */
final class GroupTurns implements CommitTurns {
    private final SchedulerState board;
    private final UpdateTask task;
    private volatile Runnable wake = () -> {};

    /** Under the board's lock. No position of the log is negative. */
    private long position = -1;

    private boolean turnHasRows;
    private long endedTurnsNanos;

    GroupTurns(SchedulerState board, UpdateTask task) {
        this.board = board;
        this.task = task;
    }

    @Override
    public boolean take(long rows, long oldestStagedMicros) {
        synchronized (board) {
            if (!task.isRunning()) {
                board.scheduler.advance(task, stagedNanos(oldestStagedMicros));
                turnHasRows = rows > 0;
                board.scheduler.release(task, rows);
                board.dispatch();
            }
            return task.isRunning();
        }
    }

    @Override
    public void onTurn(Runnable listener) {
        wake = listener;
    }

    @Override
    public long mostRows() {
        synchronized (board) {
            return task.mostRows();
        }
    }

    @Override
    public void committed(LoadedCommit commit, Set<String> tables) {
        synchronized (board) {
            position = commit.position();
            endTurn();
            board.scheduler.committed(
                    task,
                    commit.rows() + commit.rejects(),
                    stagedNanos(commit.stagedMicros()),
                    view -> !Collections.disjoint(tables, board.graph.spec(view).inputs()));
            board.dispatch();
        }
    }

    @Override
    public void giveUp() {
        synchronized (board) {
            endTurn();
            board.scheduler.failed(task);
            board.dispatch();
        }
    }

    /** The rest is for the holder of the board's lock. */
    void claimed(Claim claim, long logStartMicros) {
        position = claim.position();
        board.scheduler.advance(task, board.timeline.nanosAt(Math.max(claim.stagedMicros(), logStartMicros)));
    }

    /** A group is as fresh as the last look at which the log had no more than it has, however old its last commit is. */
    void observe() {
        board.logEnds.lastNanosAtMost(position).ifPresent(nanos -> board.scheduler.advance(task, nanos));
    }

    void started() {
        wake.run();
    }

    /** The time in turns that carried rows, the present one included. */
    Duration busy(long nowNanos) {
        return Duration.ofNanos(
                endedTurnsNanos + (task.isRunning() && turnHasRows ? Math.max(0, nowNanos - task.startedNanos()) : 0));
    }

    private void endTurn() {
        endedTurnsNanos = busy(board.timeline.nowNanos()).toNanos();
    }

    /** The log's times run ahead after the clock is set back, but the group is no fresher than the first entry it lacks. */
    private long stagedNanos(long stagedMicros) {
        return Math.min(
                board.timeline.nanosAt(stagedMicros),
                board.logEnds.firstNanosAbove(position).orElse(Long.MAX_VALUE));
    }
}
