package dev.freshet.engine.batch;

import dev.freshet.engine.flow.FlowInlet;
import dev.freshet.records.block.Changes;
import dev.freshet.records.block.LogEntry;
import dev.freshet.records.type.Times;
import java.time.Clock;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Stands in for the log: a position for each of the input's changes, and then as many ticks as are asked for. */
final class BatchInlet implements FlowInlet {
    private final Supplier<@Nullable Changes> input;
    private final Clock clock;
    private long position;
    private long stagedMicros;
    private boolean inputEnded;
    private volatile long lastTickPosition;

    BatchInlet(Supplier<@Nullable Changes> input, Clock clock) {
        this.input = input;
        this.clock = clock;
    }

    void tickThrough(long lastPosition) {
        lastTickPosition = lastPosition;
    }

    @Override
    public @Nullable LogEntry poll() {
        Changes changes = inputEnded ? null : input.get();
        if (changes != null) {
            // Times rise strictly, because a dimension would take changes with one time for a single version.
            stagedMicros = Math.max(stagedMicros + 1, Times.truncatedMicros(clock.instant()));
            return new LogEntry(++position, stagedMicros, true, List.of(changes));
        }
        inputEnded = true;
        return position < lastTickPosition ? LogEntry.tick(++position, stagedMicros) : null;
    }
}
