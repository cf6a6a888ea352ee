package dev.freshet.queueing.simulation;

import dev.freshet.queueing.flow.QueueId;
import dev.freshet.queueing.flow.Residence;
import dev.freshet.queueing.internal.Require;
import java.util.Collections;
import java.util.Map;
import org.HdrHistogram.Histogram;

/** What one simulated run of a flow showed. Of an overloaded flow it shows only how far the queues had got. */
public final class SimulatedFlow {
    private final Map<QueueId, Residence> queues;
    private final Histogram freshnessNanos;

    SimulatedFlow(Map<QueueId, Residence> queues, Histogram freshnessNanos) {
        Require.that(
                freshnessNanos.getTotalCount() > 0, "no row was committed in the simulated time; simulate for longer");
        this.queues = Collections.unmodifiableMap(queues);
        this.freshnessNanos = freshnessNanos;
    }

    public Map<QueueId, Residence> queues() {
        return queues;
    }

    /** Mean freshness, and the rows in all queues. */
    public Residence overall() {
        double rows = queues.values().stream().mapToDouble(Residence::meanRows).sum();
        return new Residence(freshnessNanos.getMean() / 1e9, rows);
    }

    /** The age that this share of rows, such as 0.99, does not exceed at its commit. */
    public double freshnessSeconds(double quantile) {
        Require.probability("the quantile", quantile);
        return freshnessNanos.getValueAtPercentile(100 * quantile) / 1e9;
    }
}
