package dev.freshet.adsa.watch;

import dev.freshet.engine.flow.driver.RowWatcher;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.plan.PlanNode;

/** What a staging area shows of itself. Any thread may ask. */
public interface MonitoredPlan {
    Plan plan();

    StagingStatus status();

    CounterReading read();

    /** Shows the watcher a node's rows until the result is run. */
    Runnable watch(PlanNode node, RowWatcher watcher);
}
