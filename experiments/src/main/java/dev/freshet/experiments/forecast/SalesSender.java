package dev.freshet.experiments.forecast;

import dev.freshet.engine.plan.Plan;
import dev.freshet.regulator.FlowRegulator;
import dev.freshet.regulator.Source;
import dev.freshet.regulator.Transaction;
import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** Sends sales through the Java client. Where the plan has a second source, each sale is followed by its payment. */
final class SalesSender {
    private static final int CUSTOMERS = 100_000;
    /** Waking for every row would take a core from the system that is being measured. */
    private static final long LEAST_SLEEP_NANOS = 400_000;

    private static final List<String> NAMES =
            IntStream.range(0, CUSTOMERS).mapToObj(i -> "customer-" + i).toList();

    private final Transaction transaction;
    private final List<Source> sources;
    private final SplittableRandom random = new SplittableRandom();
    private long rows;

    SalesSender(FlowRegulator regulator, Plan plan) {
        this.transaction = regulator.begin();
        this.sources = plan.sources().stream()
                .map(source -> regulator.source(source.name(), source.schema()))
                .toList();
    }

    /**
     * Sends for so long, and returns how many rows. A row's source time is when it was due, so a stall that holds the
     * source back counts against freshness.
     */
    long send(ArrivalPattern arrivals, double rowsPerSecond, double seconds) {
        long rowsBefore = rows;
        Instant start = Instant.now();
        long startNanos = System.nanoTime();
        long elapsedNanos = 0;
        for (double dueNanos = 0; Math.max(dueNanos, (double) elapsedNanos) < seconds * 1e9; ) {
            elapsedNanos = System.nanoTime() - startNanos;
            if (dueNanos > elapsedNanos) {
                LockSupport.parkNanos(Math.max(LEAST_SLEEP_NANOS, (long) dueNanos - elapsedNanos));
            } else {
                transaction.sourceTime(start.plusNanos((long) dueNanos));
                for (int left = arrivals.nextRows(random); left > 0; left--) {
                    addRow();
                }
                transaction.commit();
                dueNanos += 1e9 * random.nextExponential() * arrivals.meanRows / rowsPerSecond;
            }
        }
        return rows - rowsBefore;
    }

    private void addRow() {
        long sale = rows / sources.size();
        long cents = random.nextInt(10_000);
        if (rows++ % sources.size() == 0) {
            transaction
                    .row(sources.get(0))
                    .putLong(sale)
                    .putString(NAMES.get(random.nextInt(CUSTOMERS)))
                    .putLong(1 + random.nextInt(10))
                    .putDecimal(cents, 2)
                    .putString("carefully final deposits, by the door")
                    .insert();
        } else {
            transaction.row(sources.get(1)).putLong(sale).putDecimal(cents, 2).insert();
        }
    }
}
