package dev.freshet.adsa.updates;

import dev.freshet.adsa.schedule.Task;
import dev.freshet.warehouse.Claim;
import dev.freshet.warehouse.load.Loaded;
import dev.freshet.warehouse.load.Turns;
import java.util.Collections;
import java.util.Set;

/** One group's commits as jobs. They run on the loader's own threads, so a free track costs them only a lock. */
final class GroupTurns implements Turns {
    private final Board board;
    private final Task task;
    private volatile Runnable wake = () -> {};

    /** Under the board's lock. No position of the log is negative. */
    private long position = -1;

    GroupTurns(Board board, Task task) {
        this.board = board;
        this.task = task;
    }

    @Override
    public boolean take(long rows, long oldestStagedMicros) {
        synchronized (board) {
            if (!task.isRunning()) {
                board.scheduler.advance(task, board.timeline.nanosAt(oldestStagedMicros));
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
    public void committed(Loaded commit, Set<String> tables) {
        synchronized (board) {
            position = commit.position();
            board.scheduler.committed(
                    task,
                    commit.rows() + commit.rejects(),
                    board.timeline.nanosAt(commit.stagedMicros()),
                    view -> !Collections.disjoint(tables, board.graph.spec(view).inputs()));
            board.dispatch();
        }
    }

    @Override
    public void giveUp() {
        synchronized (board) {
            board.scheduler.failed(task);
            board.dispatch();
        }
    }

    /** The rest is for the holder of the board's lock. */
    void claimed(Claim claim, long logStartMicros) {
        position = claim.position();
        board.scheduler.advance(task, board.timeline.nanosAt(Math.max(claim.stagedMicros(), logStartMicros)));
    }

    /** A group that has the whole log is as fresh as can be, however long ago it last committed. */
    void observe(long logEnd, long nowNanos) {
        if (position >= logEnd) {
            board.scheduler.advance(task, nowNanos);
        }
    }

    void started() {
        wake.run();
    }
}
