package dev.freshet.queueing.simulation;

import dev.freshet.queueing.flow.Cost;
import java.util.PriorityQueue;

/**
 * The clock, the pending events and the random variates of one run. Events at one instant happen in the order in which
 * they were scheduled.
 */
final class EventScheduler {
    private static final int MAX_JOBS = 1_000_000;

    private final RandomVariates variates;
    private final double duration;
    private final PriorityQueue<Event> calendar = new PriorityQueue<>();
    private long scheduled;
    /** The warm-up is the time before zero. */
    private double now;

    private record Event(double time, long order, Runnable action) implements Comparable<Event> {
        @Override
        public int compareTo(Event other) {
            return time == other.time ? Long.compare(order, other.order) : Double.compare(time, other.time);
        }
    }

    EventScheduler(RandomVariates variates, double warmUp, double duration) {
        this.variates = variates;
        this.duration = duration;
        this.now = -warmUp;
    }

    double now() {
        return now;
    }

    double duration() {
        return duration;
    }

    boolean isMeasuring() {
        return now >= 0;
    }

    void after(double delay, Runnable action) {
        calendar.add(new Event(now + delay, scheduled++, action));
    }

    /** Repeats the action for ever, as a Poisson process. */
    void repeat(double rate, Runnable action) {
        if (rate > 0) {
            after(variates.time(1 / rate, 1), () -> {
                action.run();
                repeat(rate, action);
            });
        }
    }

    void run() {
        while (!calendar.isEmpty() && calendar.element().time() <= duration) {
            Event event = calendar.remove();
            now = event.time();
            event.action().run();
        }
        now = duration;
    }

    /** Keeps an overloaded model from filling the heap. */
    void requireRoom(int queued) {
        if (queued >= MAX_JOBS) {
            throw new IllegalArgumentException("a simulated queue grew without bound; lower the load or the duration");
        }
    }

    RandomVariates variates() {
        return variates;
    }

    double seconds(Cost cost, long rows) {
        return variates.time(cost.fixedSeconds(), cost.fixedScv()) + cost.secondsPerRow() * rows;
    }
}
