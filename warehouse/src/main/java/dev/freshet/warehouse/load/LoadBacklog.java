package dev.freshet.warehouse.load;

import dev.freshet.records.block.Origins;
import dev.freshet.records.block.Reject;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.pack.Storage;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Objects;
import java.util.Set;

/** What the engine has handed over and the loader has not yet folded: whole source transactions, then part of one. */
final class LoadBacklog {
    /** The objects around a column's values, which outweigh them in a small pack. */
    private static final int COLUMN_OVERHEAD_BYTES = 128;

    private static final int REJECT_OVERHEAD_BYTES = 256;

    private final long maxBytes;
    private final Deque<ChangeBatch> whole = new ArrayDeque<>();
    private ChangeBatch unfinished = new ChangeBatch();
    /** The storage that {@link #unfinished} is already charged for; many of its packs may be views of one block. */
    private Set<Storage> charged = newIdentitySet();

    private long wholeSize;
    private long heldBytes;

    LoadBacklog(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    void add(String table, RowPack pack, Origins origins) {
        // A row has a selection, a cause and a sign, even where its values take no room.
        long bytes = (2L * Integer.BYTES + 1) * pack.size() + origins.sizeInBytes();
        for (Column column : pack.columns()) {
            bytes += COLUMN_OVERHEAD_BYTES
                    + (charged.add(column.storage()) ? column.storage().sizeInBytes() : 0);
        }
        unfinished.add(table, new ChangeBatch.Rows(pack, origins), bytes);
        heldBytes += bytes;
    }

    void add(Reject reject) {
        long bytes = REJECT_OVERHEAD_BYTES
                + 2L * reject.row().length()
                + 2L * reject.reason().length();
        unfinished.add(reject, bytes);
        heldBytes += bytes;
    }

    void endTransaction(long position, long stagedMicros) {
        ChangeBatch.End end = new ChangeBatch.End(position, stagedMicros, stagedMicros);
        if (unfinished.size() == 0 && !whole.isEmpty()) {
            // Positions that bring this group nothing take no room, however long an outage lasts.
            whole.getLast().endAt(end);
            return;
        }
        ChangeBatch transaction = startAnother();
        transaction.endAt(end);
        whole.add(transaction);
        wholeSize += transaction.size();
    }

    boolean hasRoom() {
        return heldBytes < maxBytes;
    }

    boolean hasWholeTransaction() {
        return !whole.isEmpty();
    }

    /** Whether the first whole transaction only moves the position. No later one can be empty. */
    boolean startsEmpty() {
        return !whole.isEmpty() && whole.getFirst().size() == 0;
    }

    /** When the first whole transaction was staged. There must be one. */
    long oldestStagedMicros() {
        return Objects.requireNonNull(whole.getFirst().end()).oldestStagedMicros();
    }

    /** The rows and rejects of the whole transactions. */
    long wholeSize() {
        return wholeSize;
    }

    /** Takes one whole transaction if there is one, then more until they reach the size. */
    ChangeBatch takeWhole(long size) {
        ChangeBatch taken = whole.isEmpty() ? new ChangeBatch() : whole.removeFirst();
        while (!whole.isEmpty() && taken.size() < size) {
            taken.extend(whole.removeFirst());
        }
        wholeSize -= taken.size();
        heldBytes -= taken.heldBytes();
        return taken;
    }

    /** Takes what there is of a transaction that has no whole one before it. */
    ChangeBatch takeUnfinished() {
        heldBytes -= unfinished.heldBytes();
        return startAnother();
    }

    private ChangeBatch startAnother() {
        ChangeBatch previous = unfinished;
        unfinished = new ChangeBatch();
        charged = newIdentitySet();
        return previous;
    }

    private static Set<Storage> newIdentitySet() {
        return Collections.newSetFromMap(new IdentityHashMap<>());
    }
}
