package dev.freshet.adsa.runtime;

import dev.freshet.adsa.state.CheckpointStore;
import dev.freshet.adsa.state.DiskStateStore;
import dev.freshet.engine.flow.Dataflow;
import java.util.function.LongConsumer;

/** A running flow's state in RocksDB, with its checkpoints in the data folder. */
record DurableState(Dataflow flow, DiskStateStore store, CheckpointStore checkpoints, AlertRuntime alerts)
        implements Checkpointer.State {
    @Override
    public void whileAtRest(LongConsumer action) throws InterruptedException {
        flow.whileAtRest(action);
    }

    @Override
    public void save(long position) {
        // No replay from this checkpoint on would raise them again.
        alerts.sync();
        checkpoints.save(position, store);
    }

    @Override
    public void removeBefore(long position) {
        checkpoints.removeBefore(position);
    }
}
