package dev.freshet.adsa.log;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * The arrival times of a sender's blocks that are not yet loaded, from which its lag is computed. Blocks that arrive
 * close together share one time, so any backlog fits in a few thousand runs. A wait is overstated by at most a hundredth
 * of the longest so far.
 */
final class ArrivalTimes {
    private static final class Run {
        final long micros;
        long last;

        Run(long micros, long last) {
            this.micros = micros;
            this.last = last;
        }
    }

    private static final long SHORTEST_RUN_MICROS = 1_000;

    private final Deque<Run> runs = new ArrayDeque<>(0);
    private long newestMicros = Long.MIN_VALUE;

    void add(long number, long micros) {
        newestMicros = micros;
        if (!runs.isEmpty()
                && micros - runs.getLast().micros
                        < Math.max(SHORTEST_RUN_MICROS, (micros - runs.getFirst().micros) / 100)) {
            runs.getLast().last = number;
        } else {
            runs.addLast(new Run(micros, number));
        }
    }

    void doneThrough(long number) {
        while (!runs.isEmpty() && runs.getFirst().last <= number) {
            runs.removeFirst();
        }
    }

    Duration longestWait(long nowMicros) {
        return runs.isEmpty() ? Duration.ZERO : since(runs.getFirst().micros, nowMicros);
    }

    /** Null if nothing has arrived. */
    @Nullable
    Duration sinceNewest(long nowMicros) {
        return newestMicros == Long.MIN_VALUE ? null : since(newestMicros, nowMicros);
    }

    private static Duration since(long micros, long nowMicros) {
        return Duration.of(Math.max(0, nowMicros - micros), ChronoUnit.MICROS);
    }
}
