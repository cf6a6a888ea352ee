package dev.freshet.queueing;

import dev.freshet.queueing.internal.Require;

/**
 * The M/M/m/K queue, which has a steady state under any load.
 *
 * @param capacity the most jobs present, waiting or in service; an arrival that finds so many is lost
 */
public record MMmK(double arrivalRate, double serviceRate, int servers, int capacity) implements Station {
    public MMmK {
        OccupancyDistribution.check(arrivalRate, serviceRate, servers);
        Require.that(
                capacity >= servers,
                "the capacity counts jobs in service too, so it must be at least " + servers + ", not " + capacity);
    }

    @Override
    public boolean isStable() {
        return true;
    }

    @Override
    public Measures measures() {
        OccupancyDistribution occupancy = OccupancyDistribution.limited(this);
        // λ(1 − blocking) is the same, but loses its digits when nearly everybody is blocked.
        double throughput = serviceRate * occupancy.meanBusyServers();
        return Measures.of(this, throughput, throughput == 0 ? 0 : occupancy.meanWaiting() / throughput);
    }

    /** The share of arrivals that is lost. With no room to wait, this is Erlang's B formula. */
    public double blockingProbability() {
        return probabilityOf(capacity);
    }

    /** The chance that exactly so many are present. */
    public double probabilityOf(int jobs) {
        return jobs > capacity ? 0 : OccupancyDistribution.limited(this).probabilityOf(jobs);
    }
}
