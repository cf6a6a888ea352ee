package dev.freshet.connectors.file;

import java.time.Duration;

/**
 * How long the reader of a file rests after a block. It can read several times as fast as a database loads. Flat out, it
 * would take the processors from the database at first, and leave them idle later.
 */
final class ReadingPace {
    /** For each so many rows by which it is further ahead, it rests once more as long as it has worked. */
    private static final long STEP_ROWS = 50_000;

    private static final long MOST_STEPS = 8;

    /** A warehouse that has loaded nothing for so long is down or halted. It needs no processor then. */
    private static final Duration STANDSTILL = Duration.ofSeconds(2);

    private long loadedRows;
    private long loadedNanos;

    ReadingPace(long nowNanos) {
        this.loadedNanos = nowNanos;
    }

    Duration restAfter(Duration work, long sentRows, long nowLoadedRows, long nowNanos) {
        if (nowLoadedRows > loadedRows) {
            loadedRows = nowLoadedRows;
            loadedNanos = nowNanos;
        }
        long steps = Math.min(MOST_STEPS, (sentRows - loadedRows) / STEP_ROWS - 1);
        return steps <= 0 || nowNanos - loadedNanos > STANDSTILL.toNanos() ? Duration.ZERO : work.multipliedBy(steps);
    }
}
