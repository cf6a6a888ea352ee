package dev.freshet.adsa.alerts;

import dev.freshet.adsa.alerts.OutboxLedger.Origin;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.log.Disk;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * One webhook's alerts on disk, in order. What a crash takes off its end, the replay of the staging log makes again, so
 * it need only be synced before a checkpoint.
 */
final class Outbox implements AutoCloseable {
    private static final int DELIVERIES_PER_SYNC = 100;

    private final OutboxLedger ledger;
    private final DiskQueue queue;
    private int unsyncedDeliveries;

    /** A new outbox takes no alert for what the staging log already holds, which ends at {@code logEnd}. */
    Outbox(Disk disk, long maxBytes, String logId, long logEnd) {
        ledger = new OutboxLedger(logId, logEnd);
        queue = new DiskQueue(disk, ledger, maxBytes);
        if (!ledger.logId().equals(logId)) {
            queue.close();
            throw new FreshetException(Fault.INTEGRITY, disk + " was filled from another log; " + ledger.remedy());
        }
    }

    /** Keeps the alert unless it was kept before. Returns false if it had to be dropped. */
    synchronized boolean offer(Origin origin, Supplier<Notice> notice) {
        if (!ledger.isNew(origin)) {
            return true;
        } else if (ledger.waiting() > 0 && queue.isFull()) {
            return false;
        }
        queue.add(ledger.keep(origin, notice.get()));
        notifyAll();
        return true;
    }

    /** Waits for the oldest alert that is not delivered. Call {@link #delivered} before asking again. */
    synchronized Notice take() throws InterruptedException {
        while (true) {
            queue.trim();
            byte[] record = queue.poll();
            Optional<Notice> notice = Optional.ofNullable(record).flatMap(ledger::undelivered);
            if (notice.isPresent()) {
                return notice.get();
            } else if (record == null) {
                wait();
            }
        }
    }

    synchronized void delivered() {
        queue.add(ledger.deliverOldest());
        if (++unsyncedDeliveries >= DELIVERIES_PER_SYNC) {
            sync();
        }
    }

    synchronized long waiting() {
        return ledger.waiting();
    }

    synchronized void sync() {
        queue.sync();
        unsyncedDeliveries = 0;
    }

    @Override
    public synchronized void close() {
        try (queue) {
            queue.sync();
        }
    }
}
