package dev.freshet.queueing;

/**
 * A station's long-run means.
 *
 * @param utilisation the share of time that each server is busy
 * @param throughput completions in a unit of time, by all servers together
 * @param meanWaitingTime from an accepted arrival to the start of its service
 * @param meanResponseTime from an accepted arrival to the end of its service
 */
public record Measures(double utilisation, double throughput, double meanWaitingTime, double meanResponseTime) {
    static Measures of(Station station, double throughput, double meanWaitingTime) {
        double utilisation = Math.min(1, throughput / station.serviceRate() / station.servers());
        return new Measures(utilisation, throughput, meanWaitingTime, meanWaitingTime + 1 / station.serviceRate());
    }

    static Measures overloaded(Station station) {
        return of(station, station.serviceRate() * station.servers(), Double.POSITIVE_INFINITY);
    }

    public double meanNumberWaiting() {
        return throughput * meanWaitingTime;
    }

    /** Those waiting and those in service. */
    public double meanNumberInSystem() {
        return throughput * meanResponseTime;
    }
}
