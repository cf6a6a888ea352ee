package dev.freshet.adsa.forecast;

import dev.freshet.queueing.flow.Flow;
import dev.freshet.queueing.flow.Forecast;
import dev.freshet.queueing.flow.Source;
import dev.freshet.queueing.simulation.SimulatedFlow;
import dev.freshet.queueing.simulation.Simulator;
import java.util.List;

/** The 99th percentile of freshness, for which there is no formula. */
final class Tail {
    private static final long SEED = 1;
    private static final int LEAST_TURNOVERS = 300;
    private static final int MOST_BURSTS = 40_000;

    private Tail() {}

    /** The formulas' mean, times what a short simulation finds between mean and percentile. */
    static double p99Seconds(Flow flow) {
        double mean = Forecast.of(flow).refined().meanSeconds();
        if (mean == 0 || Double.isInfinite(mean)) {
            return mean;
        }
        double rowsPerCommit = flow.rowsPerSecond() * mean;
        double duration = LEAST_TURNOVERS * Math.max(mean, mean / rowsPerCommit * burstRows(flow));
        try {
            SimulatedFlow run = new Simulator(SEED, duration).run(coarsened(flow, duration));
            return mean * Math.max(1, run.freshnessSeconds(0.99) / run.overall().meanSeconds());
        } catch (IllegalArgumentException noRowGotThrough) {
            return mean;
        }
    }

    /** Where many bursts share a commit, fewer and larger ones give nearly the same, and bound the work. */
    private static Flow coarsened(Flow flow, double duration) {
        double burstRows = Math.max(burstRows(flow), flow.rowsPerSecond() * duration / MOST_BURSTS);
        List<Source> sources = flow.sources().stream()
                .map(each -> new Source(each.name(), each.rowsPerSecond(), burstRows, each.batcher(), each.spool()))
                .toList();
        return new Flow(sources, flow.log(), flow.steps(), flow.workers(), flow.groups(), flow.fixedDelaySeconds());
    }

    private static double burstRows(Flow flow) {
        return flow.sources().get(0).meanBurstRows();
    }
}
