package dev.freshet.engine.flow;

import dev.freshet.records.block.LogEntry;
import org.jspecify.annotations.Nullable;

/** Where a flow gets its log entries. A worker asks, and only while the queues have room. */
public interface FlowInlet {
    /** The next entry, or null if there is none yet. The flow then asks again after {@link Dataflow#wake}. */
    @Nullable
    LogEntry poll();
}
