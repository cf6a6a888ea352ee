package dev.freshet.adsa.forecast;

import dev.freshet.engine.flow.Tally;
import dev.freshet.queueing.flow.Cost;

/** Fits a + b·n to timed batches. */
final class Costs {
    private Costs() {}

    /**
     * The line goes through the means, and neither of its terms is negative. Where the batches were too much alike to
     * tell a from b, b is as large as they allow, so that capacity errs on the low side.
     */
    static Cost of(Tally batches) {
        double slope = isClear(batches) ? batches.slope() : batches.slope() + 2 * batches.slopeError();
        double perRow = Math.min(batches.yPerX(), Math.max(0, slope));
        double fixed = Math.max(0, batches.meanY() - perRow * batches.meanX());
        double scv = fixed < 1e-9 ? 0 : batches.varianceAbout(perRow) / (fixed * fixed);
        return new Cost(fixed, perRow, scv);
    }

    /** Whether the cost of a row stands out from the noise. */
    static boolean isClear(Tally batches) {
        return batches.slope() > 3 * batches.slopeError();
    }
}
