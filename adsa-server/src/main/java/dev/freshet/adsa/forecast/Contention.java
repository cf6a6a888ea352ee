package dev.freshet.adsa.forecast;

/**
 * How much slower than measured things go at another rate, because they share the machine's cores. Work goes at half
 * speed on a core that is taken, so it slows by the share of cores that others keep busy.
 *
 * @param ofRows for a loader's work on its rows, which competes with the workers
 * @param ofHandOffs for fixed costs, which are mostly threads waking each other, and compete with loaders' rows too
 */
record Contention(double ofRows, double ofHandOffs) {
    /** The shares of the cores that rows keep busy. */
    record Busy(double workers, double loaders) {}

    static Contention between(Busy measured, Busy asked) {
        return new Contention(
                slowdown(asked.workers()) / slowdown(measured.workers()),
                slowdown(asked.workers() + asked.loaders()) / slowdown(measured.workers() + measured.loaders()));
    }

    private static double slowdown(double busyShare) {
        return 1 + Math.min(1, busyShare);
    }
}
