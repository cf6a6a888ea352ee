package dev.freshet.experiments.bounds;

import dev.freshet.records.Resources;
import dev.freshet.regulator.FlowRegulator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * 500 senders at once, each with a spool and a connection of its own. Each sends a transaction, waits until it is loaded,
 * and sends the next. Together they always want more than the pool of credit holds, so they must take turns.
 */
final class ManySenders implements BoundsTrial {
    private static final int SENDERS = 500;
    private static final int TRANSACTIONS = 10;
    private static final int TRANSACTION_ROWS = 100;
    private static final int PAYLOAD_BYTES = 1_000;

    private final RandomEvents events = new RandomEvents(PAYLOAD_BYTES);

    @Override
    public Outcome run(SmallService service, double scale) throws Exception {
        int senders = Math.max(1, (int) (SENDERS * scale));
        ExecutorService threads = Executors.newFixedThreadPool(senders);
        try (Resources resources = new Resources()) {
            resources.add((AutoCloseable) threads::shutdownNow);
            CountDownLatch start = new CountDownLatch(1);
            List<Future<long[]>> running = new ArrayList<>();
            for (int number = 0; number < senders; number++) {
                FlowRegulator sender = resources.add(service.sender(number).open());
                service.awaitLoaded(sender);
                running.add(threads.submit(sending(sender, number, start)));
            }
            long startNanos = System.nanoTime();
            start.countDown();
            service.await("the senders to finish", () -> running.stream().allMatch(Future::isDone));
            long nanos = System.nanoTime() - startNanos;

            List<long[]> loadedNanos = new ArrayList<>();
            for (Future<long[]> sender : running) {
                loadedNanos.add(sender.get());
            }
            events.verify(service);
            return new Outcome(senders + " senders", nanos, fairness(startNanos, loadedNanos));
        }
    }

    /** Returns the time at which each of its transactions was loaded. */
    private Callable<long[]> sending(FlowRegulator sender, int number, CountDownLatch start) {
        return () -> {
            start.await();
            long[] loadedNanos = new long[TRANSACTIONS];
            for (int i = 0; i < TRANSACTIONS; i++) {
                events.commit(sender, number, (long) i * TRANSACTION_ROWS, TRANSACTION_ROWS);
                sender.awaitLoaded();
                loadedNanos[i] = System.nanoTime();
            }
            return loadedNanos;
        };
    }

    private static String fairness(long startNanos, List<long[]> loadedNanos) {
        long firstDoneNanos = loadedNanos.stream()
                .mapToLong(times -> times[TRANSACTIONS - 1])
                .min()
                .orElseThrow();
        IntSummaryStatistics shares = new IntSummaryStatistics();
        LongSummaryStatistics waits = new LongSummaryStatistics();
        for (long[] times : loadedNanos) {
            shares.accept((int)
                    Arrays.stream(times).filter(time -> time <= firstDoneNanos).count());
            for (int i = 0; i < TRANSACTIONS; i++) {
                waits.accept(times[i] - (i == 0 ? startNanos : times[i - 1]));
            }
        }
        return String.format(
                Locale.ROOT,
                "when the first had loaded its %d transactions, the last had %d; one waited %.1f s on average, %.1f s at most",
                shares.getMax(),
                shares.getMin(),
                waits.getAverage() / 1e9,
                waits.getMax() / 1e9);
    }
}
