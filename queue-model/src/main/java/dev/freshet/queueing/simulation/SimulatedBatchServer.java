package dev.freshet.queueing.simulation;

import dev.freshet.queueing.flow.Cost;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/** A batch server at work: whenever it is free, it takes the blocks that wait, up to its cap, as one batch. */
final class SimulatedBatchServer {
    private final EventScheduler scheduler;
    private final QueueLength rows;
    private final Cost cost;
    private final long maxRows;
    private final double everySeconds;
    private final Consumer<List<SimulatedBlock.Visit>> committed;
    private final Deque<SimulatedBlock.Visit> waiting = new ArrayDeque<>();
    private boolean busy;
    private long batches;
    private boolean due = true;

    SimulatedBatchServer(
            EventScheduler scheduler,
            QueueLength rows,
            Cost cost,
            long maxRows,
            double everySeconds,
            Consumer<List<SimulatedBlock.Visit>> committed) {
        this.scheduler = scheduler;
        this.rows = rows;
        this.cost = cost;
        this.maxRows = maxRows;
        this.everySeconds = everySeconds;
        this.committed = committed;
    }

    /** A group fsync, which has neither cap nor pace. */
    SimulatedBatchServer(
            EventScheduler scheduler, QueueLength rows, Cost cost, Consumer<List<SimulatedBlock.Visit>> committed) {
        this(scheduler, rows, cost, Long.MAX_VALUE, 0, committed);
    }

    boolean isBusy() {
        return busy;
    }

    void add(SimulatedBlock.Visit visit) {
        if (visit.rows() > 0) {
            scheduler.requireRoom(waiting.size());
            waiting.add(visit);
            rows.enter(visit.rows());
            // The start is put off until the end of this instant, so that blocks which left one batch together enter
            // one batch here.
            scheduler.after(0, this::start);
        }
    }

    private void start() {
        if (busy || waiting.isEmpty() || (!due && rows.present() < maxRows)) {
            return;
        }
        List<SimulatedBlock.Visit> batch = new ArrayList<>();
        long size = 0;
        while (!waiting.isEmpty() && size < maxRows) {
            size += waiting.element().rows();
            batch.add(waiting.remove());
        }
        busy = true;
        pace(++batches);
        scheduler.after(scheduler.seconds(cost, size), () -> finish(batch));
    }

    private void pace(long batch) {
        if (everySeconds > 0) {
            due = false;
            scheduler.after(everySeconds, () -> {
                due |= batch == batches;
                start();
            });
        }
    }

    private void finish(List<SimulatedBlock.Visit> batch) {
        busy = false;
        batch.forEach(visit -> rows.leave(visit.rows()));
        committed.accept(batch);
        start();
    }
}
