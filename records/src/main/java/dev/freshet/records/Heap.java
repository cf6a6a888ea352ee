package dev.freshet.records;

import org.jspecify.annotations.Nullable;

/** How budgets fit a small heap, and what happens when it runs out anyway. */
public final class Heap {
    /** What is left of {@code -Xmx256m} under any collector, since some keep a part back. */
    private static final long ROOMY_BYTES = 224 << 20;

    private Heap() {}

    /** A budget that is made for a heap of 256 MiB or more, shrunk in proportion for a smaller one. */
    public static int fit(int budgetBytes) {
        return (int) (budgetBytes * Math.min(ROOMY_BYTES, Runtime.getRuntime().maxMemory()) / ROOMY_BYTES);
    }

    /** Whether a lack of memory is the failure, or one of its causes. */
    public static boolean ranOut(@Nullable Throwable failure) {
        return failure != null && (failure instanceof OutOfMemoryError || ranOut(failure.getCause()));
    }

    /**
     * Treats a lack of memory as if nothing had caught it, which ends Freshet's own process. Netty, Metro and drivers
     * pass it on as one connection's or call's failure, and that would be tried again for ever.
     */
    public static void escalateIfRanOut(Throwable failure) {
        if (ranOut(failure)) {
            Thread thread = Thread.currentThread();
            thread.getUncaughtExceptionHandler().uncaughtException(thread, failure);
        }
    }
}
