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
    private final SchedulerState shared;
    private final UpdateTask task;
    private volatile Runnable wake = () -> {};

    /** Under the scheduler state's lock. No position of the log is negative. */
    private long position = -1;

    private boolean turnHasRows;
    private long endedTurnsNanos;

    GroupTurns(SchedulerState shared, UpdateTask task) {
        this.shared = shared;
        this.task = task;
    }

    @Override
    public boolean take(long rows, long oldestStagedMicros) {
        synchronized (shared) {
            if (!task.isRunning()) {
                shared.scheduler.advance(task, stagedNanos(oldestStagedMicros));
                turnHasRows = rows > 0;
                shared.scheduler.release(task, rows);
                shared.dispatch();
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
        synchronized (shared) {
            return task.mostRows();
        }
    }

    @Override
    public void committed(LoadedCommit commit, Set<String> tables) {
        synchronized (shared) {
            position = commit.position();
            endTurn();
            shared.scheduler.committed(
                    task,
                    commit.rows() + commit.rejects(),
                    stagedNanos(commit.stagedMicros()),
                    view -> !Collections.disjoint(
                            tables, shared.graph.spec(view).inputs()));
            shared.dispatch();
        }
    }

    @Override
    public void giveUp() {
        synchronized (shared) {
            endTurn();
            shared.scheduler.failed(task);
            shared.dispatch();
        }
    }

    /** The rest is for the holder of the scheduler state's lock. */
    void claimed(Claim claim, long logStartMicros) {
        position = claim.position();
        shared.scheduler.advance(task, shared.timeline.nanosAt(Math.max(claim.stagedMicros(), logStartMicros)));
    }

    /** A group is as fresh as the last look at which the log had no more than it has, however old its last commit is. */
    void observe() {
        shared.logEnds.lastNanosAtMost(position).ifPresent(nanos -> shared.scheduler.advance(task, nanos));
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
        endedTurnsNanos = busy(shared.timeline.nowNanos()).toNanos();
    }

    /** The log's times run ahead after the clock is set back, but the group is no fresher than the first entry it lacks. */
    private long stagedNanos(long stagedMicros) {
        return Math.min(
                shared.timeline.nanosAt(stagedMicros),
                shared.logEnds.firstNanosAbove(position).orElse(Long.MAX_VALUE));
    }
}
