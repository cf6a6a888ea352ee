package dev.freshet.adsa.updates;

import dev.freshet.records.type.Times;
import java.time.Duration;
import java.time.Instant;

/** The scheduler's clock, which never jumps, and the way to and from the wall-clock times that the log holds. */
final class SchedulerClock {
    private static final long NANOS_PER_MICRO = 1_000;

    /** All plans of a process share it, because a sender keeps its offset from this clock when the plan is swapped. */
    private static final long ORIGIN = System.nanoTime();

    long nowNanos() {
        return System.nanoTime() - ORIGIN;
    }

    long nanosAt(long wallMicros) {
        return nowNanos() - Math.max(0, wallMicrosNow() - wallMicros) * NANOS_PER_MICRO;
    }

    long wallMicrosAt(long nanos) {
        return wallMicrosNow() - (nowNanos() - nanos) / NANOS_PER_MICRO;
    }

    /** The nearest moment from 1970 to the present, for one that a sender has named. */
    long intoPast(long nanos) {
        return Math.max(nanosAt(0), Math.min(nowNanos(), nanos));
    }

    static Duration age(long nanos, long nowNanos) {
        return Duration.ofNanos(Math.max(0, nowNanos - nanos));
    }

    private static long wallMicrosNow() {
        return Times.truncatedMicros(Instant.now());
    }
}
