package dev.freshet.regulator;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** How long a block stays open after its first commit. */
record Linger(long leastNanos, long mostNanos) {
    static final Linger DEFAULT = new Linger(TimeUnit.MILLISECONDS.toNanos(1), TimeUnit.MILLISECONDS.toNanos(10));

    /**
     * A program that commits more often than this does little else, so each fsync beside it slows it. At such a rate the
     * warehouse's own commits take longer than the longest linger.
     */
    private static final long FLAT_OUT_GAP_NANOS = 7_000;

    static Linger exactly(Duration time) {
        long nanos = TimeUnit.NANOSECONDS.convert(time);
        return new Linger(nanos, nanos);
    }

    /** Past the least, a block stays open only for as long as its commits have come flat out. */
    long nanosFor(long commitsInBlock) {
        return Math.max(leastNanos, Math.min(mostNanos, commitsInBlock * FLAT_OUT_GAP_NANOS));
    }
}
