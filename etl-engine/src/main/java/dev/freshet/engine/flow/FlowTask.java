package dev.freshet.engine.flow;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the scheduler runs, a bounded step at a time. Only {@link #work} runs outside the scheduler's lock, and it
 * touches no queue: {@link #begin} takes what it needs, and {@link #finish} hands in what it made.
 */
abstract class FlowTask {
    private final String name;
    private final List<FlowTask> followers = new ArrayList<>();

    /** Its place among all tasks, each of which comes after those it reads. */
    int order;

    boolean running;
    /** Whether it waits for something outside the flow, and so for {@link Dataflow#wake}. */
    boolean stalled;

    long completedPosition;
    long rowsIn;
    long rowsOut;
    long busyNanos;

    @Nullable
    TaskGauge gauge;

    FlowTask(String name, long startPosition) {
        this.name = name;
        this.completedPosition = startPosition;
    }

    final String name() {
        return name;
    }

    /** The tasks that a step of this one may give work to. */
    final List<FlowTask> followers() {
        return followers;
    }

    abstract boolean hasWork();

    abstract long waitingRows();

    abstract void begin();

    /** Returns false, having done nothing, where the world outside the flow is not ready. */
    abstract boolean work();

    abstract void finish();
}
