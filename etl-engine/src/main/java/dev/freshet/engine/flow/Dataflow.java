package dev.freshet.engine.flow;

import dev.freshet.engine.flow.driver.RowWatcher;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.plan.PlanNode;
import dev.freshet.engine.state.StateStore;
import dev.freshet.pipeline.sections.EngineSettings;
import dev.freshet.records.BackgroundThread;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/** A running plan: log entries in from an {@link FlowInlet}, tables' changes out to an {@link FlowOutlet} for each group. */
public final class Dataflow implements AutoCloseable {
    private final TaskGraphBuilder graph;
    private final TaskScheduler scheduler;

    private final int workerCount;
    private final List<BackgroundThread> workers = new ArrayList<>();
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition workToDo = lock.newCondition();
    private final Condition atRest = lock.newCondition();
    private final CompletableFuture<FreshetException> failure = new CompletableFuture<>();
    private boolean stopped;

    /**
     * Wires a flow that does nothing until it is {@linkplain #start started} or {@linkplain #runTurn run by hand}.
     *
     * @param store the state as of {@code startPosition}, which the inlet's first entry follows
     * @param outlets gives the outlet for a commit group's name
     */
    public Dataflow(
            Plan plan,
            EngineSettings settings,
            StateStore store,
            long startPosition,
            FlowInlet inlet,
            Function<String, FlowOutlet> outlets) {
        this(plan, settings, store, startPosition, inlet, outlets, FlowHooks.USUAL);
    }

    public Dataflow(
            Plan plan,
            EngineSettings settings,
            StateStore store,
            long startPosition,
            FlowInlet inlet,
            Function<String, FlowOutlet> outlets,
            FlowHooks hooks) {
        QueueMemory memory = new QueueMemory();
        this.graph = new TaskGraphBuilder(plan, settings.packSize(), startPosition, memory, hooks);
        List<FlowTask> tasks = graph.tasks(inlet, store, outlets);
        this.scheduler = new TaskScheduler(tasks, memory, settings, hooks.nanoClock());
        this.workerCount = settings.workers();
    }

    public Dataflow start() {
        for (int i = 0; i < workerCount; i++) {
            workers.add(BackgroundThread.of("worker-" + i, this::work).start());
        }
        return this;
    }

    /** Runs one turn on the caller's thread, for simulations. Returns false if no task could run. */
    public boolean runTurn() {
        lock.lock();
        try {
            TaskScheduler.Turn turn = stopped ? null : scheduler.nextTurn();
            if (turn != null) {
                run(turn);
            }
            throwIfStopped();
            return turn != null;
        } finally {
            lock.unlock();
        }
    }

    /** Says that the inlet may have an entry, or an outlet room. Any thread may call it. */
    public void wake() {
        lock.lock();
        try {
            scheduler.wake();
            workToDo.signal();
        } finally {
            lock.unlock();
        }
    }

    /** Waits until the inlet has no more and all that it gave has reached the outlets. Returns that position. */
    public long drain() throws InterruptedException {
        lock.lock();
        try {
            while (!stopped && !scheduler.isAtRest()) {
                atRest.await();
            }
            throwIfStopped();
            return scheduler.position();
        } finally {
            lock.unlock();
        }
    }

    /** Holds the intake back, and runs the action once all state stands at one position, which it is given. */
    public void whileAtRest(LongConsumer action) throws InterruptedException {
        pauseIntake(true);
        try {
            action.accept(drain());
        } finally {
            pauseIntake(false);
        }
    }

    /** Throws whatever has stopped the flow, if anything has. */
    public void requireRunning() {
        lock.lock();
        try {
            throwIfStopped();
        } finally {
            lock.unlock();
        }
    }

    /** Calls back once if the flow stops because something in it threw. The listener must not block. */
    public void onFailure(Consumer<FreshetException> listener) {
        var unused = failure.thenAccept(listener);
    }

    /** Shows the watcher all that a node puts out from now on, until the result is run. */
    public Runnable watch(PlanNode node, RowWatcher watcher) {
        List<RowWatcher> watchers = graph.taskOf(node).watchers();
        watchers.add(watcher);
        return () -> watchers.remove(watcher);
    }

    public FlowStatistics statistics() {
        return locked(scheduler::statistics);
    }

    /** Starts to measure the intake, each node of the plan and each group's outlet. Readings come in that order. */
    public Supplier<List<TaskGauge.Reading>> startGauges() {
        List<TaskGauge> gauges = locked(scheduler::startGauges);
        return () -> locked(() -> scheduler.read(gauges));
    }

    /** By source, the rejects that nobody has replayed or discarded, and that no change has superseded. */
    public Map<String, Long> waitingRejects() {
        Map<String, Long> counts = new HashMap<>();
        graph.standingRejects()
                .forEach(step -> step.waiting().forEach((source, count) -> counts.merge(source, count, Long::sum)));
        return counts;
    }

    /** Stops after the steps that are under way. State is then at no one position. */
    @Override
    public void close() {
        lock.lock();
        try {
            stop();
        } finally {
            lock.unlock();
        }
        workers.forEach(BackgroundThread::join);
    }

    private <T> T locked(Supplier<T> question) {
        lock.lock();
        try {
            return question.get();
        } finally {
            lock.unlock();
        }
    }

    private void pauseIntake(boolean paused) {
        lock.lock();
        try {
            scheduler.pauseIntake(paused);
            workToDo.signal();
        } finally {
            lock.unlock();
        }
    }

    private void work() {
        lock.lock();
        try {
            while (!stopped) {
                TaskScheduler.Turn turn = scheduler.nextTurn();
                if (turn == null) {
                    workToDo.awaitUninterruptibly();
                } else {
                    run(turn);
                }
            }
        } finally {
            lock.unlock();
        }
    }

    private void run(TaskScheduler.Turn turn) {
        try {
            boolean goesOn = true;
            while (goesOn && !stopped) {
                if (scheduler.canStartTurn()) {
                    workToDo.signal();
                }
                goesOn = scheduler.endStep(turn, workUnlocked(turn.task));
            }
            if (scheduler.isAtRest()) {
                atRest.signalAll();
            }
        } catch (RuntimeException | Error e) {
            failure.complete(explained(turn.task, e));
            stop();
        }
    }

    private boolean workUnlocked(FlowTask task) {
        lock.unlock();
        try {
            return task.work();
        } finally {
            lock.lock();
        }
    }

    private void stop() {
        stopped = true;
        workToDo.signalAll();
        atRest.signalAll();
    }

    private void throwIfStopped() {
        FreshetException cause = failure.getNow(null);
        if (cause != null) {
            throw cause;
        } else if (stopped) {
            throw new CancellationException("the flow is closed");
        }
    }

    private static FreshetException explained(FlowTask task, Throwable thrown) {
        if (thrown instanceof FreshetException known) {
            return known;
        }
        String remedy = thrown instanceof OutOfMemoryError ? "; give Java more with JAVA_OPTS=-Xmx..." : "";
        return new FreshetException(Fault.ENVIRONMENT, task.name() + " failed: " + thrown + remedy, thrown);
    }
}
