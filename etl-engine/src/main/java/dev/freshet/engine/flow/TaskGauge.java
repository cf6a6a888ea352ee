package dev.freshet.engine.flow;

/** Measures one task for the queue model, a log position at a time. The scheduler's lock guards it. */
public final class TaskGauge {
    /**
     * What a task did since the last reading. A position that brought it no rows is charged to the next that did.
     *
     * @param work for each position, the rows that came in and the seconds that they took
     * @param logWork the logarithms of the same rows, and of the nanoseconds
     * @param output for each position, the rows that came in and those that went out
     * @param rowSeconds the integral of the rows that waited or were being served
     */
    public record Reading(RegressionSums work, RegressionSums logWork, RegressionSums output, double rowSeconds) {}

    private final FlowTask task;
    private RegressionSums work = new RegressionSums();
    private RegressionSums logWork = new RegressionSums();
    private RegressionSums output = new RegressionSums();
    private double rowNanos;
    private long countedUntilNanos;
    private long position;
    private long rowsIn;
    private long rowsOut;
    private long busyNanos;

    TaskGauge(FlowTask task, long nowNanos) {
        this.task = task;
        this.countedUntilNanos = nowNanos;
        this.position = task.completedPosition;
        mark();
    }

    /** To be called before the task's queue changes. */
    void countUntil(long nowNanos) {
        rowNanos += (double) task.waitingRows() * (nowNanos - countedUntilNanos);
        countedUntilNanos = nowNanos;
    }

    void stepEnded() {
        if (task.completedPosition > position && task.rowsIn > rowsIn) {
            double rows = (double) (task.rowsIn - rowsIn);
            double nanos = (double) (task.busyNanos - busyNanos);
            work.add(rows, nanos / 1e9);
            logWork.add(Math.log(rows), Math.log(Math.max(1, nanos)));
            output.add(rows, (double) (task.rowsOut - rowsOut));
            mark();
        }
        position = task.completedPosition;
    }

    Reading read(long nowNanos) {
        countUntil(nowNanos);
        Reading reading = new Reading(work, logWork, output, rowNanos / 1e9);
        work = new RegressionSums();
        logWork = new RegressionSums();
        output = new RegressionSums();
        rowNanos = 0;
        return reading;
    }

    private void mark() {
        rowsIn = task.rowsIn;
        rowsOut = task.rowsOut;
        busyNanos = task.busyNanos;
    }
}
