package dev.freshet.queueing;

import dev.freshet.queueing.internal.Require;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The distribution of the number present at a Markovian station: Poisson in shape while a server is free, and geometric
 * from there on.
 *
 * <p>The textbook's aᵏ/k! overflows at 171 servers. Here the likeliest state has weight 1 and the rest are reached from
 * it by ratios, so that a weight can only underflow, and only where it does not matter.
 */
final class OccupancyDistribution {
    private static final int MAX_SERVERS = 1_000_000;

    private final int servers;
    private final double load;
    private final int waitingRoom;
    /** The weights of 0 to m jobs. */
    private final double[] head;
    /** The sum of the weights of m jobs and more. */
    private final double allBusy;
    /** The sum of the weights of m jobs and more, each times the number who wait. */
    private final double waiting;

    private final double total;

    private OccupancyDistribution(Station station, int waitingRoom, GeometricSeries tail) {
        this.servers = station.servers();
        this.load = station.load();
        this.waitingRoom = waitingRoom;
        if (load <= 1) {
            head = weightsAround((int) (load * servers), 1);
            allBusy = head[servers] * tail.sum();
            waiting = head[servers] * tail.moment();
        } else {
            // The likeliest state is the full one, so the series runs backwards from there.
            head = weightsAround(servers, Math.pow(load, -waitingRoom));
            allBusy = tail.sum();
            waiting = waitingRoom * tail.sum() - tail.moment();
        }
        total = Arrays.stream(head, 0, servers).sum() + allBusy;
    }

    static void check(double arrivalRate, double serviceRate, int servers) {
        Require.atLeast("the arrival rate", arrivalRate, 0);
        Require.positive("the service rate", serviceRate);
        Require.between("the number of servers", servers, 1, MAX_SERVERS);
        Require.that(
                Double.isFinite(Math.max(1, arrivalRate) / serviceRate) && Double.isFinite(serviceRate * servers),
                "the service rate " + serviceRate + " is too extreme to compute with");
    }

    static OccupancyDistribution unlimited(MMm station) {
        double sum = station.servers() * station.serviceRate() / station.spareRate();
        return new OccupancyDistribution(
                station, Integer.MAX_VALUE, new GeometricSeries(sum, station.load() * sum * sum));
    }

    static OccupancyDistribution limited(MMmK station) {
        int waitingRoom = station.capacity() - station.servers();
        double ratio = station.load() <= 1 ? station.load() : 1 / station.load();
        return new OccupancyDistribution(station, waitingRoom, GeometricSeries.of(ratio, waitingRoom + 1));
    }

    double probabilityOf(int jobs) {
        if (jobs <= servers) {
            return jobs < 0 ? 0 : head[jobs] / total;
        }
        int queued = jobs - servers;
        return (load <= 1 ? head[servers] * Math.pow(load, queued) : Math.pow(load, queued - waitingRoom)) / total;
    }

    double allBusyProbability() {
        return allBusy / total;
    }

    double meanWaiting() {
        return waiting / total;
    }

    double meanBusyServers() {
        return (IntStream.range(0, servers).mapToDouble(k -> k * head[k]).sum() + servers * allBusy) / total;
    }

    private double[] weightsAround(int peak, double peakWeight) {
        double[] weights = new double[servers + 1];
        weights[peak] = peakWeight;
        for (int k = peak; k > 0; k--) {
            weights[k - 1] = weights[k] * k / servers / load;
        }
        for (int k = peak + 1; k <= servers; k++) {
            weights[k] = weights[k - 1] * load * servers / k;
        }
        return weights;
    }

    /** Σ rⁱ and Σ i·rⁱ, from i = 0. */
    private record GeometricSeries(double sum, double moment) {
        /** By doubling: the closed forms are 0/0 at r = 1 and lose their digits near it, while this only adds. */
        static GeometricSeries of(double ratio, int terms) {
            if (terms == 0) {
                return new GeometricSeries(0, 0);
            } else if (terms % 2 == 1) {
                GeometricSeries rest = of(ratio, terms - 1);
                return new GeometricSeries(1 + ratio * rest.sum, ratio * (rest.moment + rest.sum));
            }
            int length = terms / 2;
            GeometricSeries half = of(ratio, length);
            double shift = Math.pow(ratio, length);
            return new GeometricSeries(half.sum * (1 + shift), half.moment + shift * (half.moment + length * half.sum));
        }
    }
}
