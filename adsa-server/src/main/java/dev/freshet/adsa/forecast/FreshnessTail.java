package dev.freshet.adsa.forecast;

import dev.freshet.queueing.flow.Flow;
import dev.freshet.queueing.flow.Forecast;
import dev.freshet.queueing.flow.Source;
import dev.freshet.queueing.simulation.SimulatedFlow;
import dev.freshet.queueing.simulation.Simulator;
import java.util.List;

/** The 99th percentile of freshness, for which there is no formula. */
final class FreshnessTail {
    private static final long SEED = 1;
    private static final int LEAST_TURNOVERS = 200;
    private static final int MOST_BURSTS = 25_000;

    private FreshnessTail() {}

    /** By a short simulation. It is 1 where there is nothing to simulate. */
    static double p99OverMean(Flow flow) {
        double mean = Forecast.of(flow).refined().meanSeconds();
        if (mean == 0 || Double.isInfinite(mean)) {
            return 1;
        }
        double duration = LEAST_TURNOVERS * Math.max(mean, burstRows(flow) / flow.rowsPerSecond());
        try {
            SimulatedFlow run = new Simulator(SEED, duration).run(coarsened(flow, duration));
            return Math.max(1, run.freshnessSeconds(0.99) / run.overall().meanSeconds());
        } catch (IllegalArgumentException noRowGotThrough) {
            return 1;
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
