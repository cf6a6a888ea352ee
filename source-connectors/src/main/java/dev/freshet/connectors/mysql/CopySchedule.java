package dev.freshet.connectors.mysql;

import java.time.Duration;

/** When a table in doubt is copied. One that falls into doubt again and again waits longer, to spare the server. */
final class CopySchedule {
    private static final int PROMPT_COPIES = 8;
    private static final Duration FIRST_PAUSE = Duration.ofMillis(250);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);
    private static final Duration FORGIVEN_AFTER = Duration.ofMinutes(5);

    /** A migration may drop a table or a column with one statement, and put it back with the next. */
    private static final Duration LONGEST_ABSENCE = Duration.ofSeconds(2);

    private static final Duration ABSENCE_POLL = Duration.ofMillis(100);

    private long doubtedNanos = System.nanoTime();
    private long dueNanos = doubtedNanos;
    private int recentDoubts;
    private Duration pause = FIRST_PAUSE;
    private Duration absence = Duration.ZERO;

    boolean isDue() {
        return System.nanoTime() - dueNanos >= 0;
    }

    void doubted() {
        long now = System.nanoTime();
        if (now - doubtedNanos > FORGIVEN_AFTER.toNanos()) {
            recentDoubts = 0;
            pause = FIRST_PAUSE;
        }
        doubtedNanos = now;
        dueNanos = now;
        absence = Duration.ZERO;
        if (++recentDoubts > PROMPT_COPIES) {
            dueNanos += pause.toNanos();
            pause = Duration.ofNanos(Math.min(2 * pause.toNanos(), LONGEST_PAUSE.toNanos()));
        }
    }

    /** Puts the copy off, and returns false once it has waited long enough for what is missing. */
    boolean awaitReturn() {
        absence = absence.plus(ABSENCE_POLL);
        dueNanos = System.nanoTime() + ABSENCE_POLL.toNanos();
        return absence.compareTo(LONGEST_ABSENCE) <= 0;
    }
}
