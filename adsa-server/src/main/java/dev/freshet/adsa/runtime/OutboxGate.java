package dev.freshet.adsa.runtime;

import dev.freshet.engine.flow.FlowInlet;
import dev.freshet.records.block.LogEntry;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the log's backlog from the steps while an outbox is full. It closes only between transactions, so all that has
 * passed can be committed.
 */
final class OutboxGate {
    private final BooleanSupplier full;
    private final AtomicLong openThrough = new AtomicLong();
    private volatile long passed;
    private volatile boolean inTransaction;
    private volatile boolean refused;

    OutboxGate(BooleanSupplier full) {
        this.full = full;
    }

    /** The inlet behind this gate. Its first entry follows the start position. */
    FlowInlet guard(FlowInlet inlet, long startPosition) {
        passed = startPosition;
        return () -> poll(inlet);
    }

    /** Lets the entries through this position pass, however full an outbox is. */
    void openThrough(long position) {
        openThrough.accumulateAndGet(position, Math::max);
    }

    /** Whether that position has to wait for an outbox. */
    boolean holds(long position) {
        return position > passed && isClosed();
    }

    /** Whether the flow was refused and would not be now, so that it must be woken. */
    boolean hasReopened() {
        return refused && !isClosed();
    }

    private @Nullable LogEntry poll(FlowInlet inlet) {
        refused = isClosed();
        LogEntry entry = refused ? null : inlet.poll();
        if (entry != null) {
            passed = entry.position();
            inTransaction = !entry.endsTransaction();
        }
        return entry;
    }

    private boolean isClosed() {
        return !inTransaction && passed >= openThrough.get() && full.getAsBoolean();
    }
}
