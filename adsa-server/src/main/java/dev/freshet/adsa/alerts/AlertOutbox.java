package dev.freshet.adsa.alerts;

import dev.freshet.adsa.alerts.OutboxLedger.Origin;
import dev.freshet.pipeline.sections.AlertSettings.WhenFull;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.log.Disk;
import dev.freshet.records.log.SegmentLog;
import dev.freshet.records.log.SegmentReader;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * One webhook's alerts on disk, in order. What a crash takes off its end, the replay of the staging log makes again, so
 * it need only be synced before a checkpoint.
 */
final class AlertOutbox implements AutoCloseable {
    private static final int DELIVERIES_PER_SYNC = 100;
    private static final int MOST_UNSYNCED_BYTES = 4 << 20;
    private static final int SYNCS_PER_FILLING = 16;

    private final OutboxLedger ledger;
    private final SegmentLog log;
    private final SegmentReader reader;
    private final long maxBytes;
    private final WhenFull whenFull;
    private volatile boolean full;
    private long unsyncedBytes;
    private int unsyncedDeliveries;

    /** A new outbox takes no alert for what the staging log already holds, which ends at {@code logEnd}. */
    AlertOutbox(Disk disk, long maxBytes, WhenFull whenFull, String logId, long logEnd) {
        this.maxBytes = maxBytes;
        this.whenFull = whenFull;
        ledger = new OutboxLedger(logId, logEnd);
        log = SegmentLog.open(disk, ledger, maxBytes);
        reader = log.readAfter(log.first() - 1);
        if (!ledger.logId().equals(logId)) {
            log.close();
            throw new FreshetException(Fault.INTEGRITY, disk + " was filled from another log; " + ledger.remedy());
        }
        measure();
    }

    /** Whether the alerts that wait take up its bound. It never waits for the disk. */
    boolean isFull() {
        return full;
    }

    /**
     * Keeps the alert unless it was kept before, and returns false if it was dropped. An outbox that must not drop goes
     * past its bound, since the steps cannot stop in the middle of a transaction.
     */
    synchronized boolean offer(Origin origin, Supplier<AlertNotice> notice) {
        if (!ledger.isNew(origin)) {
            return true;
        } else if (full && whenFull == WhenFull.DROP) {
            return false;
        }
        byte[] record = ledger.keep(origin, notice.get());
        log.append(record);
        unsyncedBytes += record.length;
        // The poster syncs what it needs, but a segment can only end at a sync, and the poster may be stuck.
        if (unsyncedBytes > Math.min(MOST_UNSYNCED_BYTES, Math.max(maxBytes, log.sizeInBytes()) / SYNCS_PER_FILLING)) {
            sync();
        }
        measure();
        notifyAll();
        return true;
    }

    /** Waits for the oldest alert that is not delivered. Call {@link #delivered} before asking again. */
    synchronized AlertNotice take() throws InterruptedException {
        while (true) {
            log.trimThrough(reader.nextNumber() - 1);
            measure();
            if (!reader.hasNext()) {
                sync();
            }
            while (!reader.hasNext() && unsyncedBytes == 0) {
                wait();
            }
            Optional<AlertNotice> notice = reader.hasNext() ? ledger.undelivered(reader.next()) : Optional.empty();
            if (notice.isPresent()) {
                return notice.get();
            }
        }
    }

    synchronized void delivered() {
        log.append(ledger.deliverOldest());
        if (++unsyncedDeliveries >= DELIVERIES_PER_SYNC) {
            sync();
        }
        measure();
    }

    synchronized long waiting() {
        return ledger.waiting();
    }

    synchronized void sync() {
        log.sync();
        unsyncedBytes = 0;
        unsyncedDeliveries = 0;
    }

    @Override
    public synchronized void close() {
        try (log;
                reader) {
            log.sync();
        }
    }

    private void measure() {
        full = ledger.waiting() > 0 && log.roomInBytes() <= 0;
    }
}
