package dev.freshet.queueing;

/**
 * One queue, served first come first served by identical servers. The factories follow Kendall's notation. A service
 * rate is that of one server, and an SCV is a variance over its squared mean: 0 if constant, 1 if exponential.
 */
public sealed interface Station permits MMm, MMmK, GGm {
    static MMm mm1(double arrivalRate, double serviceRate) {
        return new MMm(arrivalRate, serviceRate, 1);
    }

    static MMm mmm(double arrivalRate, double serviceRate, int servers) {
        return new MMm(arrivalRate, serviceRate, servers);
    }

    static MMmK mm1k(double arrivalRate, double serviceRate, int capacity) {
        return new MMmK(arrivalRate, serviceRate, 1, capacity);
    }

    static MMmK mmmk(double arrivalRate, double serviceRate, int servers, int capacity) {
        return new MMmK(arrivalRate, serviceRate, servers, capacity);
    }

    static GGm mg1(double arrivalRate, double serviceRate, double serviceScv) {
        return new GGm(arrivalRate, serviceRate, 1, 1, serviceScv);
    }

    static GGm ggm(double arrivalRate, double serviceRate, int servers, double arrivalScv, double serviceScv) {
        return new GGm(arrivalRate, serviceRate, servers, arrivalScv, serviceScv);
    }

    /** The offered rate, which counts arrivals that are turned away. */
    double arrivalRate();

    double serviceRate();

    int servers();

    /** ρ = λ / mμ, which may exceed 1. */
    default double load() {
        return arrivalRate() / serviceRate() / servers();
    }

    /** Whether there is a steady state. A load that only rounding keeps below 1, as in 0.3 / (3 × 0.1), has none. */
    default boolean isStable() {
        return load() < 1 - 1e-12;
    }

    /** The long-run means. Without a steady state the servers never rest, and times and numbers are infinite. */
    Measures measures();
}
