package dev.freshet.queueing.simulation;

import dev.freshet.queueing.flow.EtlQueue;
import dev.freshet.queueing.flow.Workers;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;

/** Steps on shared workers. A step runs on one worker at a time, and steps take turns of one block each. */
final class WorkerPool {
    private final EventScheduler scheduler;
    private final double handOffSeconds;
    private final Deque<Step> ready = new ArrayDeque<>();
    private int idle;

    WorkerPool(EventScheduler scheduler, Workers workers) {
        this.scheduler = scheduler;
        this.handOffSeconds = workers.handOffSeconds();
        this.idle = workers.count();
    }

    /** Adds a step, and returns its entrance. */
    Consumer<SimulatedBlock.Visit> add(EtlQueue queue, QueueLength rows, Consumer<SimulatedBlock> finished) {
        Step step = new Step(queue, rows, finished);
        return visit -> {
            rows.enter(visit.rows());
            scheduler.after(handOffSeconds, () -> step.add(visit));
        };
    }

    private void dispatch() {
        while (idle > 0 && !ready.isEmpty()) {
            idle--;
            ready.remove().work();
        }
    }

    private final class Step {
        private final EtlQueue queue;
        private final QueueLength rows;
        private final Consumer<SimulatedBlock> finished;
        /** The first is being served, or waits for a worker. */
        private final Deque<SimulatedBlock.Visit> visits = new ArrayDeque<>();

        Step(EtlQueue queue, QueueLength rows, Consumer<SimulatedBlock> finished) {
            this.queue = queue;
            this.rows = rows;
            this.finished = finished;
        }

        void add(SimulatedBlock.Visit visit) {
            scheduler.requireRoom(visits.size());
            visits.add(visit);
            if (visits.size() == 1) {
                askForWorker();
            }
        }

        void work() {
            scheduler.after(scheduler.seconds(queue.cost(), visits.element().rows()), () -> {
                idle++;
                passOn(visits.remove());
                askForWorker();
            });
        }

        private void askForWorker() {
            while (!visits.isEmpty() && visits.element().rows() == 0) {
                passOn(visits.remove());
            }
            if (!visits.isEmpty()) {
                ready.add(this);
            }
            dispatch();
        }

        private void passOn(SimulatedBlock.Visit visit) {
            long output = 0;
            for (EtlQueue.Input input : queue.inputs()) {
                output += scheduler.variates().multiply(visit.block().rowsFrom(input.from()), input.gain());
            }
            rows.leave(visit.rows());
            visit.block().output(queue.name(), output);
            finished.accept(visit.block());
        }
    }
}
