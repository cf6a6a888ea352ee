package dev.freshet.engine.flow;

import dev.freshet.pipeline.sections.EngineSettings;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides which task runs when, keeps queues within their budget, and does all timing and counting. It has no threads
 * of its own: its caller holds one lock around every call.
 *
 * <p>The budget never blocks a write, so no graph can deadlock. Instead the intake waits while queues are three
 * quarters full; and if operators that multiply rows overrun the budget anyway, tasks run one at a time, furthest
 * downstream first, until it holds again.
 */
final class TaskScheduler {
    private final List<FlowTask> tasks;
    private final FlowTask intake;
    private final List<FlowTask> outlets;
    private final QueueMemory memory;
    private final SchedulingPolicy policy;
    private final long budgetBytes;
    private final long timeSlotNanos;
    private final LongSupplier nanoClock;
    private final BitSet ready = new BitSet();
    private final long startNanos;
    private int running;
    private boolean intakePaused;
    private long wakeups;
    private long turns;
    private long countedUntilNanos;
    private double byteNanos;

    /** A task's hold on a worker. */
    final class Turn {
        final FlowTask task;
        private final long beganNanos = nanoClock.getAsLong();
        private long stepBeganNanos;
        private long wakeupsBeforeStep;

        private Turn(FlowTask task) {
            this.task = task;
            beginStep(beganNanos);
        }

        private void beginStep(long nowNanos) {
            stepBeganNanos = nowNanos;
            wakeupsBeforeStep = wakeups;
            task.begin();
        }
    }

    TaskScheduler(List<FlowTask> tasks, QueueMemory memory, EngineSettings settings, LongSupplier nanoClock) {
        this.tasks = List.copyOf(tasks);
        this.intake = tasks.get(0);
        this.outlets = tasks.stream().filter(OutletTask.class::isInstance).toList();
        this.memory = memory;
        this.policy = SchedulingPolicy.of(settings.policy(), tasks.size());
        this.budgetBytes = settings.memoryBytes();
        this.timeSlotNanos = policy.usesTimeSlot() ? settings.timeSlot().toNanos() : Long.MAX_VALUE;
        this.nanoClock = nanoClock;
        this.startNanos = nanoClock.getAsLong();
        this.countedUntilNanos = startNanos;
        for (int i = 0; i < tasks.size(); i++) {
            tasks.get(i).order = i;
        }
        refresh(intake);
    }

    /** Starts a turn, whose task is to {@link FlowTask#work} now; or returns null if nobody may run. */
    @Nullable
    Turn nextTurn() {
        if (!canStartTurn()) {
            return null;
        }
        FlowTask task = tasks.get(isOverBudget() ? ready.length() - 1 : policy.pick());
        task.running = true;
        refresh(task);
        running++;
        turns++;
        return new Turn(task);
    }

    boolean canStartTurn() {
        if (ready.isEmpty() || !isOverBudget()) {
            return !ready.isEmpty();
        }
        // While an outlet is full, work upstream could only make the queues longer.
        boolean outletFull = outlets.stream().anyMatch(outlet -> outlet.stalled);
        return running == 0 && (!outletFull || tasks.get(ready.length() - 1) instanceof OutletTask);
    }

    /** Takes in a step's results, and returns whether the turn goes on with another step. */
    boolean endStep(Turn turn, boolean worked) {
        FlowTask task = turn.task;
        long now = countMemoryUntilNow();
        if (worked) {
            task.busyNanos += now - turn.stepBeganNanos;
            finish(task, now);
            task.followers().forEach(this::refresh);
        } else {
            task.stalled = wakeups == turn.wakeupsBeforeStep;
        }
        // The intake's input has no end, so its turn is one entry.
        boolean goesOn =
                worked && task != intake && task.hasWork() && !isOverBudget() && now - turn.beganNanos < timeSlotNanos;
        if (goesOn) {
            turn.beginStep(now);
        } else {
            task.running = false;
            running--;
            refresh(task);
        }
        refresh(intake);
        return goesOn;
    }

    /** The inlet may have an entry, or an outlet room. */
    void wake() {
        wakeups++;
        intake.stalled = false;
        refresh(intake);
        for (FlowTask outlet : outlets) {
            outlet.stalled = false;
            refresh(outlet);
        }
    }

    void pauseIntake(boolean paused) {
        intakePaused = paused;
        refresh(intake);
    }

    /** Whether every entry taken has gone all the way through, and no other is coming for now. */
    boolean isAtRest() {
        return !intake.running && (intakePaused || intake.stalled) && isEmpty();
    }

    long position() {
        return intake.completedPosition;
    }

    FlowStatistics statistics() {
        long elapsed = Math.max(1, countMemoryUntilNow() - startNanos);
        List<FlowStatistics.Step> steps = tasks.stream()
                .map(task -> new FlowStatistics.Step(
                        task.name(), task.rowsIn, task.rowsOut, task.waitingRows(), Duration.ofNanos(task.busyNanos)))
                .toList();
        return new FlowStatistics(memory.bytes(), Math.round(byteNanos / elapsed), memory.peakBytes(), turns, steps);
    }

    /** Gives every task a gauge, and returns them in the tasks' order. */
    List<TaskGauge> startGauges() {
        long now = nanoClock.getAsLong();
        tasks.forEach(task -> task.gauge = new TaskGauge(task, now));
        return tasks.stream().map(task -> Objects.requireNonNull(task.gauge)).toList();
    }

    List<TaskGauge.Reading> read(List<TaskGauge> gauges) {
        long now = nanoClock.getAsLong();
        return gauges.stream().map(gauge -> gauge.read(now)).toList();
    }

    private static void finish(FlowTask task, long nowNanos) {
        TaskGauge gauge = task.gauge;
        if (gauge == null) {
            task.finish();
            return;
        }
        gauge.countUntil(nowNanos);
        for (FlowTask follower : task.followers()) {
            Objects.requireNonNull(follower.gauge).countUntil(nowNanos);
        }
        task.finish();
        gauge.stepEnded();
    }

    private void refresh(FlowTask task) {
        boolean mayRun = !task.running && !task.stalled && task.hasWork() && (task != intake || mayAdmit());
        ready.set(task.order, mayRun);
        policy.update(task, mayRun);
    }

    private boolean mayAdmit() {
        return !intakePaused && (memory.bytes() < budgetBytes - budgetBytes / 4 || isEmpty());
    }

    private boolean isOverBudget() {
        return memory.bytes() > budgetBytes;
    }

    private boolean isEmpty() {
        for (FlowTask outlet : outlets) {
            if (outlet.completedPosition < intake.completedPosition) {
                return false;
            }
        }
        return true;
    }

    private long countMemoryUntilNow() {
        long now = nanoClock.getAsLong();
        byteNanos += (double) memory.bytes() * (now - countedUntilNanos);
        countedUntilNanos = now;
        return now;
    }
}
