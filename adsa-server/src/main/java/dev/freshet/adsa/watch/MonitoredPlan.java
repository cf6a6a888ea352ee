package dev.freshet.adsa.watch;

import dev.freshet.engine.flow.RowWatcher;
import dev.freshet.engine.plan.Node;
import dev.freshet.engine.plan.Plan;

/** What a staging area shows of itself. Any thread may ask. */
public interface MonitoredPlan {
    Plan plan();

    StagingStatus status();

    CounterReading read();

    /** Shows the watcher a node's rows until the result is run. */
    Runnable watch(Node node, RowWatcher watcher);
}
