package dev.freshet.adsa.forecast;

/**
 * How costs change with the share of the cores that rows keep busy. Fixed costs are mostly threads waking each other,
 * and a thread that is woken waits if rows have taken its core. A loader's row gets cheaper, since it comes in a larger
 * commit, to a core that has not slept. Both constants were found on Linux, with MySQL on the same two cores.
 */
final class Contention {
    /** What a taken core adds to a hand-off, in hand-offs. */
    private static final double WAIT_FOR_A_CORE = 2;

    private static final double ROW_COST_EXPONENT = -0.4;

    private Contention() {}

    /** The factor on fixed costs. */
    static double slowdown(double measuredShare, double askedShare) {
        return stretch(askedShare) / stretch(measuredShare);
    }

    /** The factor on the cost of a loader's row that goes with a {@link #slowdown}. */
    static double rowFactor(double slowdown) {
        return Math.pow(slowdown, ROW_COST_EXPONENT);
    }

    private static double stretch(double busyShare) {
        return 1 + WAIT_FOR_A_CORE * Math.min(1, busyShare);
    }
}
