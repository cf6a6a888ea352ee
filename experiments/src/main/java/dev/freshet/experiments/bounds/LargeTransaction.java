package dev.freshet.experiments.bounds;

import dev.freshet.regulator.FlowRegulator;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** One source transaction of 1 GiB, of which a reader must see nothing until it sees all. */
final class LargeTransaction implements BoundsTrial {
    private static final long BYTES = 1L << 30;

    @Override
    public Outcome run(SmallService service, double scale) throws Exception {
        long rows = (long) Math.ceil(BYTES * scale / RandomEvents.WIDE_BYTES);
        // Counting all rows would wade through the uncommitted ones, and slow what is measured.
        String firstLastAndTotal = "select count(*), (select coalesce(sum(events), 0) from event_total) from event"
                + " where sender = 0 and id in (0, " + (rows - 1) + ")";
        List<List<String>> nothingOrAll = List.of(List.of("0|0"), List.of("2|" + rows));
        RandomEvents events = new RandomEvents(RandomEvents.WIDE_BYTES);
        AtomicInteger looks = new AtomicInteger();
        try (FlowRegulator sender = service.sender(0).open()) {
            long startNanos = System.nanoTime();
            events.commit(sender, 0, 0, rows);
            service.await("the transaction to load", () -> {
                List<String> seen = service.database().rows(firstLastAndTotal);
                if (!nothingOrAll.contains(seen)) {
                    throw new IllegalStateException("a reader saw part of the transaction: " + seen);
                }
                looks.incrementAndGet();
                return sender.awaitLoaded(Duration.ofMillis(50));
            });
            long nanos = System.nanoTime() - startNanos;
            events.verify(service);
            return new Outcome(
                    ((rows * RandomEvents.WIDE_BYTES) >> 20) + " MiB",
                    nanos,
                    "never seen in part, in " + looks + " looks");
        }
    }
}
