package dev.freshet.queueing.simulation;

import dev.freshet.queueing.flow.Cost;
import java.util.PriorityQueue;
import org.apache.commons.math3.distribution.GammaDistribution;
import org.apache.commons.math3.random.RandomGenerator;

/** One run's clock, its calendar of events and its chance. Events at one instant keep the order of their making. */
final class World {
    private static final int MAX_JOBS = 1_000_000;
    /** A binomial count of this variance is ten deviations from its bounds, so one normal draw can stand for it. */
    private static final double NEARLY_NORMAL_VARIANCE = 100;

    private final RandomGenerator random;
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

    World(RandomGenerator random, double duration) {
        this.random = random;
        this.duration = duration;
        this.now = -duration / 4;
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

    /** Repeats the action for ever, as a renewal process. */
    void repeat(double rate, double gapScv, Runnable action) {
        if (rate > 0) {
            after(draw(1 / rate, gapScv), () -> {
                action.run();
                repeat(rate, gapScv, action);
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

    double uniform() {
        return random.nextDouble();
    }

    /** A gamma variate, which is constant at an SCV of 0 and exponential at 1. */
    double draw(double mean, double scv) {
        if (scv == 0 || mean == 0) {
            return mean;
        }
        return scv == 1
                ? -mean * StrictMath.log(1 - uniform())
                : new GammaDistribution(random, 1 / scv, mean * scv).sample();
    }

    double seconds(Cost cost, long rows) {
        return draw(cost.fixedSeconds(), cost.fixedScv()) + cost.secondsPerRow() * rows;
    }

    /** A geometric variate, from 1. */
    long burst(double mean) {
        return mean == 1 ? 1 : 1 + (long) (StrictMath.log(1 - uniform()) / StrictMath.log1p(-1 / mean));
    }

    /** Each row becomes the whole part of the gain, and one more by chance. */
    long multiply(long rows, double gain) {
        long result = rows * (long) gain;
        double fraction = gain % 1;
        double variance = rows * fraction * (1 - fraction);
        if (variance > NEARLY_NORMAL_VARIANCE) {
            return result + Math.round(rows * fraction + Math.sqrt(variance) * random.nextGaussian());
        }
        for (long row = 0; fraction > 0 && row < rows; row++) {
            result += uniform() < fraction ? 1 : 0;
        }
        return result;
    }
}
