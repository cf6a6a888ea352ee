package dev.freshet.adsa.forecast;

import dev.freshet.engine.flow.Tally;
import dev.freshet.queueing.flow.Cost;

/**
 * The line a + b·n through the mean of some timed batches. Neither term is negative. Where the batches were too much
 * alike to tell a from b, b is as large as they allow, so that capacity errs on the low side.
 *
 * @param isClear whether the cost of a row stands out from the noise
 * @param variance that of a batch's time about the line
 */
record Line(double fixedSeconds, double secondsPerRow, double variance, boolean isClear) {
    static Line through(Tally batches) {
        return through(batches, batches.slope(), batches.slopeError());
    }

    /**
     * A commit takes the rows that came during the one before. So in a slow spell of the machine commits are both long
     * and large, and plain least squares blames the rows: it gave up to eight times the true b. Holding the time of the
     * commit before constant leaves only the chance of arrivals, which the machine's speed has no part in.
     */
    static Line throughCommits(Tallies measured, String group) {
        Tally commits = measured.of(Figure.COMMIT, group);
        Tally rows = measured.of(Figure.ROWS_AFTER, group);
        Tally times = measured.of(Figure.TIME_AFTER, group);
        double rowVariance = rows.varianceAbout(rows.slope());
        if (commits.count() <= 3 || rowVariance <= 1e-6 * commits.meanX() * commits.meanX()) {
            return through(commits, 0, Double.POSITIVE_INFINITY);
        }
        double covariance = commits.slope() * commits.varianceX() - rows.slope() * times.slope() * rows.varianceX();
        double slope = covariance / rowVariance;
        double noise = Math.max(0, times.varianceAbout(times.slope()) - slope * covariance);
        return through(commits, slope, Math.sqrt(noise / rowVariance / (commits.count() - 3)));
    }

    double seconds(double rows) {
        return fixedSeconds + secondsPerRow * rows;
    }

    Line times(double fixedFactor, double rowFactor) {
        return new Line(fixedFactor * fixedSeconds, rowFactor * secondsPerRow, variance, isClear);
    }

    /** As the queue model takes it. That keeps all variance in the fixed part, so there must be some. */
    Cost cost(double batchVariance) {
        double fixed = Math.max(fixedSeconds, 1e-3 * Math.sqrt(batchVariance));
        return new Cost(fixed, secondsPerRow, fixed == 0 ? 0 : batchVariance / fixed / fixed);
    }

    private static Line through(Tally batches, double slope, double error) {
        boolean isClear = slope > 3 * error;
        double perRow = Math.min(batches.yPerX(), isClear ? slope : Math.max(0, slope) + 2 * error);
        double fixed = Math.max(0, batches.meanY() - perRow * batches.meanX());
        return new Line(fixed, perRow, batches.varianceAbout(perRow), isClear);
    }
}
