package dev.freshet.experiments.updates;

import static java.util.Objects.requireNonNull;

import dev.freshet.adsa.schedule.UpdateScheduler;
import dev.freshet.adsa.schedule.UpdateTask;
import dev.freshet.pipeline.sections.UpdateSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;

/**
 * The service's own scheduler on a simulated clock and warehouse. Half of a usual job's cost is fixed and half grows
 * with the rows, which the scheduler has to find out for itself.
 */
final class SchedulerSimulation {
    /** Above this load, the middle third of the run is the overload and the rest is at this one. */
    static final double STEADY_LOAD = 0.9;

    private static final long TICK_NANOS = Duration.ofMillis(20).toNanos();
    private static final int ROWS_PER_ARRIVAL = 1_000;
    private static final double NOISE = 0.2;

    /**
     * What a run came to.
     *
     * @param stalenessSeconds the mean over time and members, weighted by priority
     */
    record Outcome(double stalenessSeconds, double utilisation, long jobs) {}

    private record Event(long nanos, Runnable action) {}

    /** A member as the warehouse knows it. */
    private static final class Subject {
        final RandomWarehouse.Member member;
        final UpdateTask task;
        final double jobSeconds;
        final Random noise;
        final List<Subject> readers = new ArrayList<>();
        /** The arrivals, or the changes of a view's inputs, that no job has taken yet. */
        int waiting;

        long oldestWaitingNanos;

        Subject(RandomWarehouse.Member member, UpdateTask task, double jobSeconds, Random noise) {
            this.member = member;
            this.task = task;
            this.jobSeconds = jobSeconds;
            this.noise = noise;
        }
    }

    private final Queue<Event> events = new PriorityQueue<>(Comparator.comparingLong(Event::nanos));
    private final List<Subject> subjects = new ArrayList<>();
    private final Map<UpdateTask, Subject> byTask = new HashMap<>();
    private final UpdateScheduler scheduler;
    private final int tracks;
    private final double load;
    private final long warmUpNanos;
    private final long lengthNanos;
    private long nowNanos;
    private int running;
    private long jobs;
    private double stalenessSum;
    private double weightSum;
    private long busySum;
    private long samples;

    SchedulerSimulation(
            RandomWarehouse population, int tracks, double load, UpdateSettings policy, Duration length, long seed) {
        this.tracks = tracks;
        this.load = load;
        this.lengthNanos = length.toNanos();
        this.warmUpNanos = lengthNanos / 5;
        Random random = new Random(seed);
        for (RandomWarehouse.Member member : population.members()) {
            List<Subject> inputs = member.inputs().stream().map(subjects::get).toList();
            String name = "t" + subjects.size();
            UpdateTask task = inputs.isEmpty()
                    ? UpdateTask.group(name, member.priority(), Duration.ofNanos(nanos(member.periodSeconds())))
                    : UpdateTask.view(
                            name,
                            member.priority(),
                            Duration.ZERO,
                            inputs.stream().map(input -> input.task).toList());
            Subject subject =
                    new Subject(member, task, population.jobSeconds(member, tracks), new Random(random.nextLong()));
            inputs.forEach(input -> input.readers.add(subject));
            subjects.add(subject);
            byTask.put(task, subject);
            if (inputs.isEmpty()) {
                after(nanos(random.nextDouble() * member.periodSeconds()), () -> arrive(subject));
            }
        }
        scheduler = new UpdateScheduler(
                subjects.stream().map(subject -> subject.task).toList(), tracks, policy, 0, () -> nowNanos);
    }

    /** Runs for a fifth of the length unmeasured, and then for the length. */
    Outcome run() {
        scheduler.runViews(false);
        after(TICK_NANOS, this::tick);
        while (nowNanos < warmUpNanos + lengthNanos) {
            Event event = events.remove();
            nowNanos = event.nanos();
            event.action().run();
            scheduler.dispatch(this::start);
        }
        return new Outcome(stalenessSum / weightSum / 1e9, (double) busySum / samples / tracks, jobs);
    }

    double seconds() {
        return nowNanos / 1e9;
    }

    private void arrive(Subject table) {
        if (table.waiting++ == 0) {
            table.oldestWaitingNanos = nowNanos;
        }
        releaseIfWaiting(table);
        after(nanos(table.member.periodSeconds()), () -> arrive(table));
    }

    private void releaseIfWaiting(Subject table) {
        if (table.waiting > 0 && !table.task.isRunning()) {
            scheduler.advance(table.task, table.oldestWaitingNanos);
            scheduler.release(table.task, (long) table.waiting * ROWS_PER_ARRIVAL);
        }
    }

    private void start(UpdateTask task) {
        Subject subject = requireNonNull(byTask.get(task));
        int taken = subject.waiting;
        long startNanos = nowNanos;
        subject.waiting = 0;
        running++;
        jobs++;
        double noise = 1 + NOISE * (2 * subject.noise.nextDouble() - 1);
        after(nanos(subject.jobSeconds * loadNow() * noise * (1 + taken) / 2), () -> {
            running--;
            subject.readers.forEach(reader -> reader.waiting += taken);
            if (task.isView()) {
                scheduler.refreshed(task, true);
            } else {
                scheduler.committed(task, (long) taken * ROWS_PER_ARRIVAL, startNanos, view -> true);
                releaseIfWaiting(subject);
            }
        });
    }

    private void tick() {
        for (Subject subject : subjects) {
            if (!subject.task.isView() && subject.waiting == 0 && !subject.task.isRunning()) {
                scheduler.advance(subject.task, nowNanos);
            }
        }
        scheduler.tick();
        if (nowNanos >= warmUpNanos) {
            for (Subject subject : subjects) {
                stalenessSum += (double) subject.member.priority() * (nowNanos - subject.task.freshNanos());
                weightSum += subject.member.priority();
            }
            busySum += running;
            samples++;
        }
        after(TICK_NANOS, this::tick);
    }

    private double loadNow() {
        boolean middle = 3 * (nowNanos - warmUpNanos) / lengthNanos == 1;
        return middle ? load : Math.min(load, STEADY_LOAD);
    }

    private void after(long nanos, Runnable action) {
        events.add(new Event(nowNanos + nanos, action));
    }

    private static long nanos(double seconds) {
        return (long) (seconds * 1e9);
    }
}
