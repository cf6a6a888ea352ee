package dev.freshet.experiments.overhead;

import java.util.concurrent.locks.LockSupport;

/** The rate at which the paper's source wrote. A row that is late does not delay the next. */
final class RowPacer {
    static final int ROWS_PER_SECOND = 1_250;

    private long dueNanos = System.nanoTime();

    void awaitNextRow() {
        dueNanos += 1_000_000_000 / ROWS_PER_SECOND;
        for (long left = dueNanos - System.nanoTime(); left > 0; left = dueNanos - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
    }
}
