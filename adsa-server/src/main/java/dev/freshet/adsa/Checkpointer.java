package dev.freshet.adsa;

import dev.freshet.adsa.log.StagingLog;
import dev.freshet.adsa.state.Checkpoints;
import dev.freshet.adsa.state.DiskStateStore;
import dev.freshet.engine.flow.Flow;
import java.time.Duration;

/**
 * Takes checkpoints, and trims the log behind them. A checkpoint may be ahead of the warehouse, so the one before it,
 * and the log from there on, stay until every group has caught up with it.
 */
final class Checkpointer {
    private final Flow flow;
    private final DiskStateStore store;
    private final Checkpoints checkpoints;
    private final StagingLog log;
    private final Loaders loaders;
    private long newest;
    private long newestNanos = System.nanoTime();
    private boolean awaitsWarehouse = true;

    Checkpointer(
            Flow flow,
            DiskStateStore store,
            Checkpoints checkpoints,
            StagingLog log,
            Loaders loaders,
            long startPosition) {
        this.flow = flow;
        this.store = store;
        this.checkpoints = checkpoints;
        this.log = log;
        this.loaders = loaders;
        this.newest = startPosition;
    }

    /** Does what is due. */
    void tend(Duration interval) throws InterruptedException {
        boolean needsRoom = log.isNearlyFull();
        if (!awaitsWarehouse && (needsRoom || System.nanoTime() - newestNanos >= interval.toNanos())) {
            checkpoint();
        }
        if (needsRoom) {
            loaders.flushThrough(log.lastPosition());
        }
        trimIfLoaded();
    }

    void checkpoint() throws InterruptedException {
        if (log.lastPosition() == newest) {
            return;
        }
        flow.whileAtRest(position -> {
            if (position > newest) {
                checkpoints.save(position, store);
                newest = position;
                awaitsWarehouse = true;
            }
        });
        newestNanos = System.nanoTime();
    }

    void trimIfLoaded() {
        if (awaitsWarehouse && loaders.position() >= newest) {
            log.trimThrough(newest);
            checkpoints.removeBefore(newest);
            awaitsWarehouse = false;
        }
    }
}
