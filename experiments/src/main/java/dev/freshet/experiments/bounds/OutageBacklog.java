package dev.freshet.experiments.bounds;

import dev.freshet.regulator.FlowRegulator;
import java.util.Locale;

/** The warehouse is down while 2 GiB arrive. Then all of it loads. */
final class OutageBacklog implements BoundsTrial {
    private static final long BYTES = 2L << 30;
    private static final int TRANSACTION_ROWS = 20;

    @Override
    public Outcome run(SmallService service, double scale) throws Exception {
        long bytes = (long) (BYTES * scale);
        RandomEvents events = new RandomEvents(RandomEvents.WIDE_BYTES);
        service.mysql().kill();
        try (FlowRegulator sender = service.sender(0).open()) {
            long startNanos = System.nanoTime();
            for (long id = 0; id * RandomEvents.WIDE_BYTES < bytes; id += TRANSACTION_ROWS) {
                events.commit(sender, 0, id, TRANSACTION_ROWS);
            }
            service.await("the log to hold the backlog", () -> service.logBytes() >= bytes);
            long stagingNanos = System.nanoTime() - startNanos;

            service.mysql().restart();
            long upNanos = System.nanoTime();
            service.awaitLoaded(sender);
            long loadingNanos = System.nanoTime() - upNanos;

            events.verify(service);
            return new Outcome(
                    (bytes >> 20) + " MiB",
                    stagingNanos + loadingNanos,
                    String.format(
                            Locale.ROOT, "staged in %.1f s, loaded in %.1f s", stagingNanos / 1e9, loadingNanos / 1e9));
        }
    }
}
