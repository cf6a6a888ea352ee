package dev.freshet.adsa.forecast;

/**
 * How much slower than measured the fixed costs are at another rate. They are mostly threads waking each other, and a
 * thread that is woken waits if rows have taken its core. The cost of a row does not grow: the larger batches of a higher
 * rate make up for it.
 */
final class Contention {
    /** What a taken core adds to a hand-off, in hand-offs. It was found on Linux, with MySQL on the same two cores. */
    private static final double WAIT_FOR_A_CORE = 3;

    private Contention() {}

    /** From the shares of the cores that rows keep busy. */
    static double slowdown(double measuredShare, double askedShare) {
        return stretch(askedShare) / stretch(measuredShare);
    }

    private static double stretch(double busyShare) {
        return 1 + WAIT_FOR_A_CORE * Math.min(1, busyShare);
    }
}
