package dev.freshet.adsa.forecast;

import dev.freshet.adsa.meter.MeterTallies;
import dev.freshet.adsa.meter.TalliedFigure;
import dev.freshet.engine.flow.RegressionSums;
import dev.freshet.queueing.flow.Cost;

/**
 * The line a + b·n through the mean of some timed batches. Neither term is negative.
 *
 * @param isClear whether the cost of a row stands out from the noise
 * @param variance that of a batch's time about the line
 */
public record CostLine(double fixedSeconds, double secondsPerRow, double variance, boolean isClear) {
    private static final double SLOW_DISK_SECONDS_PER_BYTE = 1 / 100e6;
    private static final int LARGE_SYNC_BYTES = 64 << 10;

    /** By least squares. Where the batches were too much alike to tell a from b, b is as large as they allow. */
    static CostLine through(RegressionSums batches) {
        double slope = batches.slope();
        boolean isClear = slope > 3 * batches.slopeError();
        double perRow = Math.min(batches.yPerX(), isClear ? slope : Math.max(0, slope) + 2 * batches.slopeError());
        double fixed = Math.max(0, batches.meanY() - perRow * batches.meanX());
        return new CostLine(fixed, perRow, batches.varianceAbout(perRow), isClear);
    }

    /**
     * A pause of the process makes a block both large and slow, and a few such would decide a line of least squares.
     * Between logarithms they weigh little, and the slope there is the rows' share of a block's time.
     */
    static CostLine throughBlocks(MeterTallies measured, String step) {
        RegressionSums logarithms = measured.of(TalliedFigure.LOG_WORK, step);
        double slope = logarithms.slope();
        boolean isClear = slope > 3 * logarithms.slopeError();
        double share = isClear ? slope : Math.max(0, slope) + 2 * logarithms.slopeError();
        return sharing(measured.of(TalliedFigure.WORK, step), Math.min(1, share), isClear);
    }

    /** Small writes differ by their hand-offs and not by their bytes, so these cost no more than on a slow disk. */
    static CostLine throughSyncs(MeterTallies measured) {
        RegressionSums syncs = measured.of(TalliedFigure.SYNC);
        CostLine line = through(syncs);
        return syncs.meanX() >= LARGE_SYNC_BYTES || line.secondsPerRow() <= SLOW_DISK_SECONDS_PER_BYTE
                ? line
                : sharing(syncs, SLOW_DISK_SECONDS_PER_BYTE / syncs.yPerX(), false);
    }

    public static CostLine throughCommits(MeterTallies measured, String group) {
        RegressionSums commits = measured.of(TalliedFigure.COMMIT, group);
        RowShare share = RowShare.of(measured.commitSeries(group), Math.max(1, commits.meanX()));
        return sharing(commits, share.mean(), share.isClear());
    }

    private static CostLine sharing(RegressionSums batches, double rowShare, boolean isClear) {
        double perRow = rowShare * batches.yPerX();
        return new CostLine((1 - rowShare) * batches.meanY(), perRow, batches.varianceAbout(perRow), isClear);
    }

    public double seconds(double rows) {
        return fixedSeconds + secondsPerRow * rows;
    }

    CostLine times(double fixedFactor, double rowFactor) {
        return new CostLine(fixedFactor * fixedSeconds, rowFactor * secondsPerRow, variance, isClear);
    }

    /** As the queue model takes it. That keeps all variance in the fixed part, so there must be some. */
    Cost cost(double batchVariance) {
        double fixed = Math.max(fixedSeconds, 1e-3 * Math.sqrt(batchVariance));
        return new Cost(fixed, secondsPerRow, fixed == 0 ? 0 : batchVariance / fixed / fixed);
    }
}
