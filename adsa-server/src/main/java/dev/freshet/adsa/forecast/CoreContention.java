package dev.freshet.adsa.forecast;

/**
 * The factors by which costs differ from the measured ones, where rows keep another share of the cores busy. The
 * constants were found on Linux, with MySQL on the same two cores.
 */
record CoreContention(Shares measured, Shares asked) {
    /** The shares of the cores that the steps and the loaders' rows keep busy. */
    record Shares(double steps, double loaders) {}

    /** What a taken core adds to a hand-off, in hand-offs. */
    private static final double WAIT_FOR_A_CORE = 1.5;

    private static final double WARMTH_EXPONENT = -0.5;

    /** Fixed costs are mostly threads waking each other, and a thread that is woken waits if rows have its core. */
    double onFixedCosts() {
        return handOff(asked) / handOff(measured);
    }

    /** Steps lose their core to the loaders. */
    double onAStepsRow() {
        return beside(asked.loaders()) / beside(measured.loaders());
    }

    /** Loaders lose theirs to the steps. But a row is cheaper in a larger commit, on a core that has not slept. */
    double onALoadersRow() {
        return beside(asked.steps()) / beside(measured.steps()) * Math.pow(onFixedCosts(), WARMTH_EXPONENT);
    }

    private static double handOff(Shares busy) {
        return 1 + WAIT_FOR_A_CORE * Math.min(1, busy.steps() + busy.loaders());
    }

    private static double beside(double othersShare) {
        return 1 + Math.min(1, othersShare);
    }
}
