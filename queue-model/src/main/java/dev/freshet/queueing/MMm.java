package dev.freshet.queueing;

import dev.freshet.queueing.internal.Require;

/** The M/M/m queue: Poisson arrivals, exponential service and no limit to those who wait. */
public record MMm(double arrivalRate, double serviceRate, int servers) implements Station {
    public MMm {
        OccupancyDistribution.check(arrivalRate, serviceRate, servers);
    }

    @Override
    public Measures measures() {
        if (!isStable()) {
            return Measures.overloaded(this);
        }
        return Measures.of(this, arrivalRate, waitProbability() / spareRate());
    }

    /** Erlang's C formula: the chance that an arrival finds every server busy. */
    public double waitProbability() {
        return isStable() ? OccupancyDistribution.unlimited(this).allBusyProbability() : 1;
    }

    /** The chance that an arrival waits longer than this for its service to start. */
    public double probabilityOfWaitingOver(double time) {
        Require.atLeast("the time", time, 0);
        return isStable() ? waitProbability() * Math.exp(-spareRate() * time) : 1;
    }

    /** The chance that exactly so many are present. An overloaded queue leaves every state for good. */
    public double probabilityOf(int jobs) {
        return isStable() ? OccupancyDistribution.unlimited(this).probabilityOf(jobs) : 0;
    }

    /** mμ − λ, rounded only once, since near saturation the two nearly cancel. */
    double spareRate() {
        return Math.fma(servers, serviceRate, -arrivalRate);
    }
}
