package dev.freshet.connectors.agent;

import dev.freshet.records.wire.SourceProgress;
import dev.freshet.regulator.internal.SourceWatermark;
import java.util.function.BooleanSupplier;

/** How far one live source has been read. Its connector's thread writes this, and the {@link AgentProgressReporter} reads. */
final class SourceState {
    private final String name;
    private final SourceWatermark watermark = new SourceWatermark();
    private volatile String stall = "";

    SourceState(String name) {
        this.name = name;
    }

    void readThrough(long nanos, BooleanSupplier isStaged) {
        watermark.offer(nanos, isStaged);
        stall = "";
    }

    void stalled(String reason) {
        stall = reason;
    }

    boolean isStalled() {
        return !stall.isEmpty();
    }

    /** Whether all that the source had committed at that moment is staged. */
    boolean isStagedThrough(long nanos) {
        return watermark.throughNanos().stream().anyMatch(through -> through - nanos >= 0);
    }

    /** What the run did not get staged is read again by the next. */
    void runEnded() {
        watermark.withdrawUnstaged();
    }

    /** @param failure why the whole connector is not reading, or empty */
    SourceProgress progress(String failure) {
        return new SourceProgress(name, watermark.throughNanos(), failure.isEmpty() ? stall : failure);
    }
}
