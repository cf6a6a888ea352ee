package dev.freshet.engine.flow;

import java.time.Duration;
import java.util.List;

/**
 * What the scheduler has counted since the flow started.
 *
 * @param meanQueueBytes weighted by time
 * @param turns how often the policy chose a task
 */
public record FlowStatistics(long queueBytes, long meanQueueBytes, long peakQueueBytes, long turns, List<Step> steps) {
    /** The intake, a source, a step or a commit group. */
    public record Step(String name, long rowsIn, long rowsOut, long waitingRows, Duration busy) {}
}
