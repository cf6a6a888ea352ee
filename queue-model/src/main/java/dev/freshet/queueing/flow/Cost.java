package dev.freshet.queueing.flow;

import dev.freshet.queueing.internal.Require;

/**
 * The time that n rows take together: a + b·n.
 *
 * @param fixedScv the variance of the fixed part over its squared mean; an fsync or a commit is rarely constant
 */
public record Cost(double fixedSeconds, double secondsPerRow, double fixedScv) {
    public static final Cost NONE = new Cost(0, 0);

    public Cost {
        Require.atLeast("a fixed cost", fixedSeconds, 0);
        Require.atLeast("a cost per row", secondsPerRow, 0);
        Require.atLeast("the SCV of a fixed cost", fixedScv, 0);
    }

    public Cost(double fixedSeconds, double secondsPerRow) {
        this(fixedSeconds, secondsPerRow, 0);
    }

    public double seconds(double rows) {
        return fixedSeconds + secondsPerRow * rows;
    }

    double fixedVariance() {
        return fixedSeconds * fixedSeconds * fixedScv;
    }
}
