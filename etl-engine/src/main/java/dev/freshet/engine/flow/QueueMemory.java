package dev.freshet.engine.flow;

import dev.freshet.engine.flow.driver.QueueElement;
import dev.freshet.records.block.Reject;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.Storage;
import java.util.IdentityHashMap;

/** The bytes that all queues hold. Storage counts once, however many packs and queues share it. */
final class QueueMemory {
    /** A delivery, its pack and their views, roughly. */
    private static final int DELIVERY_BYTES = 96;

    private static final int COLUMN_BYTES = 36;
    /** A row's place in a selection, and its cause. */
    private static final int ROW_BYTES = 8;

    private final IdentityHashMap<Storage, Integer> holders = new IdentityHashMap<>();
    private long bytes;
    private long peakBytes;

    long bytes() {
        return bytes;
    }

    long peakBytes() {
        return peakBytes;
    }

    void hold(QueueElement delivery) {
        account(delivery, 1);
    }

    void release(QueueElement delivery) {
        account(delivery, -1);
    }

    void add(long moreBytes) {
        bytes += moreBytes;
        peakBytes = Math.max(peakBytes, bytes);
    }

    private void account(QueueElement delivery, int sign) {
        long size = DELIVERY_BYTES + (long) ROW_BYTES * delivery.rowCount();
        if (delivery instanceof QueueElement.Rows rows) {
            for (Column column : rows.rows().columns()) {
                Integer count = holders.merge(
                        column.storage(), sign, (held, change) -> held + change == 0 ? null : held + change);
                boolean firstOrLast = count == null || (sign > 0 && count == 1);
                size += COLUMN_BYTES + (firstOrLast ? column.storage().sizeInBytes() : 0);
            }
        } else if (delivery instanceof QueueElement.Rejects rejects) {
            for (Reject reject : rejects.rejects()) {
                size += (long) DELIVERY_BYTES
                        + reject.reason().length()
                        + reject.row().length();
            }
        }
        add(sign * size);
    }
}
