package dev.freshet.warehouse.soap;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * Takes a thread back from a client that has not been let in after a few seconds. The JDK's server gives a request its
 * thread at the first byte, and has only one time limit, which must be long enough for a large body. An interrupt closes
 * the socket that the thread is reading.
 */
final class AdmissionDeadline implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final long SWEEP_MILLIS = 500;

    private final Map<Thread, Long> waitingSinceNanos = new ConcurrentHashMap<>();
    private final ScheduledExecutorService sweeper = Executors.newSingleThreadScheduledExecutor(work -> {
        Thread thread = new Thread(work, "freshet-services-deadline");
        thread.setDaemon(true);
        return thread;
    });

    /** Starts the watch, and returns what runs requests under it. */
    Executor watch(Executor threads) {
        var unused = sweeper.scheduleWithFixedDelay(this::sweep, SWEEP_MILLIS, SWEEP_MILLIS, TimeUnit.MILLISECONDS);
        return request -> threads.execute(() -> {
            waitingSinceNanos.put(Thread.currentThread(), System.nanoTime());
            try {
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

    private void sweep() {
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
    }
}
