package dev.freshet.experiments.rig;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;

/** Waiting, with an end, for what other processes do. */
public final class PollingWait {
    private static final int POLL_MILLIS = 50;

    private PollingWait() {}

    public static void await(String what, Duration timeout, Callable<Boolean> condition) throws Exception {
        long startNanos = System.nanoTime();
        while (!condition.call()) {
            if (System.nanoTime() - startNanos > timeout.toNanos()) {
                throw new TimeoutException("waited " + timeout.toSeconds() + " s for " + what);
            }
            Thread.sleep(POLL_MILLIS);
        }
    }
}
