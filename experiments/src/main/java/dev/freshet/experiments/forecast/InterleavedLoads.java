package dev.freshet.experiments.forecast;

import static dev.freshet.experiments.forecast.ForecastExperiment.FITTED_PERCENT;
import static java.util.Objects.requireNonNull;

import dev.freshet.adsa.meter.ModelFit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * One kind of source on one site. A machine's speed drifts from second to second, and state grows. So the loads and an
 * overload take short turns, and the turns of each are added up.
 */
final class InterleavedLoads {
    private static final List<Integer> ROUND = List.of(10, FITTED_PERCENT, 70, 25, FITTED_PERCENT, 55);

    private final ForecastDeployment site;
    private final ArrivalPattern arrivals;
    private final double seconds;
    private final Map<Integer, List<ModelFit>> byPercent = new TreeMap<>();

    private double overloadRows;
    private double overloadSeconds;

    InterleavedLoads(ForecastDeployment site, ArrivalPattern arrivals, double seconds) {
        this.site = site;
        this.arrivals = arrivals;
        this.seconds = seconds;
    }

    ArrivalPattern arrivals() {
        return arrivals;
    }

    void takeRound() throws InterruptedException {
        for (int percent : ROUND) {
            ModelFit turn = site.run(arrivals, site.recentCapacity() * percent / 100, seconds);
            byPercent.computeIfAbsent(percent, first -> new ArrayList<>()).add(turn);
        }
        ForecastDeployment.Loading overload = site.overload(arrivals, seconds);
        overloadRows += (double) overload.rows();
        overloadSeconds += overload.seconds();
    }

    /** The throughput under all the overloads. */
    double capacity() {
        return overloadRows / overloadSeconds;
    }

    Set<Integer> percents() {
        return byPercent.keySet();
    }

    List<ModelFit> at(int percent) {
        return requireNonNull(byPercent.get(percent));
    }
}
