package dev.freshet.connectors.mysql;

import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * When a table in doubt is copied, or counted. One that falls into doubt again and again waits in proportion to the time
 * that it took to read, which spares the server and keeps a small table fresh.
 */
final class CopySchedule {
    private static final int PROMPT_COPIES = 8;
    private static final int PAUSE_PER_READING = 4;
    private static final Duration SHORTEST_PAUSE = Duration.ofMillis(250);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);
    private static final Duration FORGIVEN_AFTER = Duration.ofMinutes(5);

    /** A migration may drop a table or a column with one statement, and put it back with the next. */
    private static final Duration LONGEST_ABSENCE = Duration.ofSeconds(2);

    private static final Duration ABSENCE_POLL = Duration.ofMillis(100);

    private final LongSupplier nanoTime;
    private long doubtedNanos;
    private long dueNanos;
    private long readingNanos;
    private int recentDoubts;
    private long pauseNanos = SHORTEST_PAUSE.toNanos();
    private Duration absence = Duration.ZERO;

    CopySchedule(LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
        this.doubtedNanos = nanoTime.getAsLong();
        this.dueNanos = doubtedNanos;
    }

    boolean isDue() {
        return nanoTime.getAsLong() - dueNanos >= 0;
    }

    void doubted() {
        long now = nanoTime.getAsLong();
        if (now - doubtedNanos > FORGIVEN_AFTER.toNanos()) {
            recentDoubts = 0;
        }
        doubtedNanos = now;
        dueNanos = now;
        absence = Duration.ZERO;
        if (++recentDoubts > PROMPT_COPIES) {
            dueNanos += pauseNanos;
        }
    }

    void readingBegins() {
        readingNanos = nanoTime.getAsLong();
    }

    void readingEnds() {
        long proportional = PAUSE_PER_READING * (nanoTime.getAsLong() - readingNanos);
        pauseNanos = Math.max(SHORTEST_PAUSE.toNanos(), Math.min(proportional, LONGEST_PAUSE.toNanos()));
    }

    /** Puts the copy off, and returns false once it has waited long enough for what is missing. */
    boolean awaitReturn() {
        absence = absence.plus(ABSENCE_POLL);
        dueNanos = nanoTime.getAsLong() + ABSENCE_POLL.toNanos();
        return absence.compareTo(LONGEST_ABSENCE) <= 0;
    }
}
