package dev.freshet.adsa.schedule;

import java.time.Duration;

/** Whether a view is behind its inputs, and when it may next be refreshed. */
final class ViewState {
    private static final long FIRST_PAUSE_NANOS = Duration.ofMillis(100).toNanos();
    private static final long LONGEST_PAUSE_NANOS = Duration.ofSeconds(10).toNanos();

    private final UpdateTask task;

    /** Nothing is known of what the warehouse holds at the start. */
    private boolean outdated = true;

    private boolean refreshed;
    private long changedRows;
    private long reachNanos;
    private long dueNanos;
    private long pauseNanos;

    ViewState(UpdateTask task, long nowNanos) {
        this.task = task;
        this.dueNanos = nowNanos;
    }

    /** To be called while the input's freshness is still that from before its change. */
    void inputChanged(long rows, long nowNanos) {
        followInputs(nowNanos);
        outdated = true;
        changedRows += rows;
        if (!task.isRunning()) {
            task.rows = changedRows;
        }
    }

    /** A view whose inputs have not changed is as fresh as they are. */
    void followInputs(long nowNanos) {
        if (isCurrent()) {
            task.advanceTo(task.reachNanos(nowNanos));
        }
    }

    boolean isCurrent() {
        return !outdated && task.state == UpdateTask.State.IDLE;
    }

    /** Whether other views may build on it. */
    boolean isSound() {
        return refreshed && pauseNanos == 0;
    }

    boolean wasRefreshed() {
        return refreshed;
    }

    /** A hurry cuts a period short, but not the pause after a failure. */
    boolean isDue(long nowNanos, boolean hurry) {
        return outdated && task.state == UpdateTask.State.IDLE && (nowNanos >= dueNanos || (hurry && pauseNanos == 0));
    }

    void started(long nowNanos) {
        outdated = false;
        task.rows = changedRows;
        changedRows = 0;
        reachNanos = task.reachNanos(nowNanos);
        dueNanos = nowNanos + task.declaredPeriodNanos;
    }

    /** Returns the freshness that the refresh has brought. */
    long succeeded() {
        refreshed = true;
        pauseNanos = 0;
        return reachNanos;
    }

    void failed(long nowNanos) {
        outdated = true;
        changedRows += task.rows;
        pauseNanos = Math.min(LONGEST_PAUSE_NANOS, Math.max(FIRST_PAUSE_NANOS, 2 * pauseNanos));
        // One that fails slowly must not have a track all to itself.
        dueNanos = nowNanos + Math.max(pauseNanos, nowNanos - task.startedNanos);
    }
}
