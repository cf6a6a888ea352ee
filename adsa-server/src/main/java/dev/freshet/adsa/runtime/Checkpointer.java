package dev.freshet.adsa.runtime;

import dev.freshet.adsa.log.LogFeedback;
import dev.freshet.engine.flow.Dataflow;
import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * Takes checkpoints, and trims the log behind them. A checkpoint may be ahead of the warehouse, so the one before it,
 * and the log from there on, stay until every group has caught up with it.
 */
final class Checkpointer {
    private final Dataflow flow;
    private final PlanAssembly.Shell state;
    private final LogFeedback log;
    private final LoadProgress groups;
    private final LongSupplier nanoClock;
    private long newest;
    private long newestNanos;
    private boolean awaitsWarehouse = true;

    Checkpointer(
            Dataflow flow,
            PlanAssembly.Shell state,
            LogFeedback log,
            LoadProgress groups,
            long startPosition,
            LongSupplier nanoClock) {
        this.flow = flow;
        this.state = state;
        this.log = log;
        this.groups = groups;
        this.nanoClock = nanoClock;
        this.newest = startPosition;
        this.newestNanos = nanoClock.getAsLong();
    }

    /** Does what is due. */
    void doDueWork(Duration interval) throws InterruptedException {
        boolean needsRoom = log.isNearlyFull();
        if (!awaitsWarehouse && (needsRoom || nanoClock.getAsLong() - newestNanos >= interval.toNanos())) {
            checkpoint();
        }
        if (needsRoom) {
            groups.flushThrough(log.lastPosition());
        }
        trimIfLoaded();
    }

    void checkpoint() throws InterruptedException {
        if (log.lastPosition() == newest) {
            return;
        }
        state.whileAtRest(flow, position -> {
            if (position > newest) {
                state.save(position);
                newest = position;
                awaitsWarehouse = true;
            }
        });
        newestNanos = nanoClock.getAsLong();
    }

    void trimIfLoaded() {
        if (awaitsWarehouse && groups.position() >= newest) {
            log.trimThrough(newest);
            state.removeBefore(newest);
            awaitsWarehouse = false;
        }
    }
}
