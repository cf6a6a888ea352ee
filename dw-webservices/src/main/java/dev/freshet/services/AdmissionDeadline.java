package dev.freshet.services;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Takes a thread back from a client that has not been let in after a few seconds. The JDK's server gives a request its
 * thread at the first byte, and has only one time limit, which must be long enough for a large body. An interrupt closes
 * the socket that the thread is reading.
 */
final class AdmissionDeadline implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final long SWEEP_MILLIS = 500;

    private final Map<Thread, Long> waitingSinceNanos = new ConcurrentHashMap<>();
    private final AtomicBoolean sweepIsDue = new AtomicBoolean();
    private final ScheduledExecutorService sweeper = new ScheduledThreadPoolExecutor(
            1,
            work -> {
                Thread thread = new Thread(work, "freshet-services-deadline");
                thread.setDaemon(true);
                return thread;
            },
            new ThreadPoolExecutor.DiscardPolicy());

    /** Returns what runs requests under the deadline. */
    Executor watch(Executor threads) {
        return request -> threads.execute(() -> {
            waitingSinceNanos.put(Thread.currentThread(), System.nanoTime());
            try {
                sweepSoon();
                request.run();
            } finally {
                admitted();
            }
        });
    }

    /** Lifts the deadline of this thread's request. No interrupt from here reaches the work that follows. */
    void admitted() {
        if (waitingSinceNanos.remove(Thread.currentThread()) == null) {
            var unusedFlag = Thread.interrupted();
        }
    }

    @Override
    public void close() {
        sweeper.shutdownNow();
    }

    /** Sweeps follow requests, so that services which nobody calls wake no thread. */
    private void sweepSoon() {
        if (sweepIsDue.compareAndSet(false, true)) {
            var unused = sweeper.schedule(this::sweep, SWEEP_MILLIS, TimeUnit.MILLISECONDS);
        }
    }

    private void sweep() {
        sweepIsDue.set(false);
        for (Thread waiting : waitingSinceNanos.keySet()) {
            // Within the map's lock, so that it cannot come after the admission.
            waitingSinceNanos.computeIfPresent(waiting, (thread, sinceNanos) -> {
                if (System.nanoTime() - sinceNanos < PATIENCE.toNanos()) {
                    return sinceNanos;
                }
                thread.interrupt();
                return null;
            });
        }
        if (!waitingSinceNanos.isEmpty()) {
            sweepSoon();
        }
    }
}
