package dev.freshet.queueing;

import dev.freshet.queueing.internal.Require;

/**
 * The G/G/m queue, by the Allen–Cunneen approximation, with Krämer and Langenbach-Belz's correction for arrivals that
 * are more regular than Poisson. It is exact for M/M/m, and for M/G/1, where it is the Pollaczek–Khinchine formula.
 */
public record GGm(double arrivalRate, double serviceRate, int servers, double arrivalScv, double serviceScv)
        implements Station {
    public GGm {
        OccupancyDistribution.check(arrivalRate, serviceRate, servers);
        Require.atLeast("the arrival SCV", arrivalScv, 0);
        Require.atLeast("the service SCV", serviceScv, 0);
    }

    @Override
    public Measures measures() {
        if (!isStable()) {
            return Measures.overloaded(this);
        }
        double markovianWait =
                new MMm(arrivalRate, serviceRate, servers).measures().meanWaitingTime();
        return Measures.of(this, arrivalRate, markovianWait * variability());
    }

    private double variability() {
        double mean = arrivalScv / 2 + serviceScv / 2;
        if (arrivalScv >= 1) {
            return mean;
        }
        double regularity = 1 - arrivalScv;
        return mean * Math.exp(-(1 - load()) * regularity * regularity / (3 * load() * mean));
    }
}
