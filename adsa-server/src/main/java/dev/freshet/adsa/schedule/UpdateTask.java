package dev.freshet.adsa.schedule;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Something that is updated again and again: a commit group or a view. It has at most one job, into which all that
 * arrives is merged until the job starts.
 */
public final class UpdateTask {
    enum State {
        IDLE,
        WAITING,
        RUNNING
    }

    /** A task with no period of its own is taken to bear a wait of this many of its jobs, or of the least period. */
    private static final int JOBS_PER_PERIOD = 10;

    private static final double LEAST_PERIOD_NANOS = Duration.ofMillis(100).toNanos();
    private static final double INTERVAL_MEMORY = 0.8;

    final CostModel cost;
    final List<UpdateTask> inputs;
    final List<UpdateTask> dependents = new ArrayList<>();
    final long declaredPeriodNanos;

    /** Its own, or that of the most urgent view that depends on it. */
    int priority;

    /** It holds all that was staged before this time. */
    long freshNanos;

    long mostRows = Long.MAX_VALUE;
    TaskPlacement placement = TaskPlacement.within(0, 0);

    // Its job.
    State state = State.IDLE;
    long rows;
    long releasedNanos;
    long startedNanos;
    int track;

    private final String name;
    private final boolean view;
    private double intervalNanos;
    private boolean wasReleased;

    private UpdateTask(
            String name, boolean view, int priority, Duration period, List<UpdateTask> inputs, CostModel guess) {
        this.name = name;
        this.view = view;
        this.priority = priority;
        this.declaredPeriodNanos = period.toNanos();
        this.inputs = List.copyOf(inputs);
        this.cost = guess;
        inputs.forEach(input -> input.dependents.add(this));
    }

    /** A task whose jobs are released from outside. Its period is zero if it commits as soon as it can. */
    public static UpdateTask group(String name, int priority, Duration period) {
        return new UpdateTask(name, false, priority, period, List.of(), new CostModel(2e6, 1e4));
    }

    /** A task whose jobs follow those of its inputs. It is taken to be slow until it has shown otherwise. */
    public static UpdateTask view(String name, int priority, Duration period, List<UpdateTask> inputs) {
        return new UpdateTask(name, true, priority, period, inputs, new CostModel(1e9, 0));
    }

    public String name() {
        return name;
    }

    public boolean isView() {
        return view;
    }

    public boolean isRunning() {
        return state == State.RUNNING;
    }

    /** When its latest job started. */
    public long startedNanos() {
        return startedNanos;
    }

    public long freshNanos() {
        return freshNanos;
    }

    /** The rows at which its backlog is chopped, so that catching up keeps nobody waiting for long. */
    public long mostRows() {
        return mostRows;
    }

    /** E, what a job of the usual size is expected to take. */
    public double costNanos() {
        return cost.usualNanos();
    }

    @Override
    public String toString() {
        return name;
    }

    /** P, which is also the time within which a job should be done. */
    double periodNanos() {
        return declaredPeriodNanos > 0
                ? Math.max((double) declaredPeriodNanos, costNanos())
                : Math.max(LEAST_PERIOD_NANOS, JOBS_PER_PERIOD * costNanos());
    }

    /** The share of one track that it takes, at the pace at which its jobs have come. */
    double utilisation() {
        return costNanos() / (intervalNanos == 0 ? periodNanos() : Math.max(intervalNanos, costNanos()));
    }

    /** What the waiting job is expected to take. */
    double jobNanos() {
        return cost.nanos(Math.min(rows, mostRows));
    }

    /** dF, how far the waiting job would advance it. */
    double gainNanos(long nowNanos) {
        double gain = Math.max(1, reachNanos(nowNanos) - freshNanos);
        return rows > mostRows ? gain * mostRows / rows : gain;
    }

    /** The freshest that it could be: a view can go no further than the stalest of its inputs. */
    long reachNanos(long nowNanos) {
        long reach = nowNanos;
        for (int i = 0; i < inputs.size(); i++) {
            reach = Math.min(reach, inputs.get(i).freshNanos);
        }
        return reach;
    }

    void advanceTo(long nanos) {
        freshNanos = Math.max(freshNanos, nanos);
    }

    void released(long nowNanos) {
        if (wasReleased) {
            double memory = intervalNanos == 0 ? 0 : INTERVAL_MEMORY;
            intervalNanos = memory * intervalNanos + (1 - memory) * (nowNanos - releasedNanos);
        }
        wasReleased = true;
        releasedNanos = nowNanos;
        state = State.WAITING;
    }
}
