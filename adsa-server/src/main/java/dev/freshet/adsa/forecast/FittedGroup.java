package dev.freshet.adsa.forecast;

import dev.freshet.adsa.meter.MeterTallies;
import dev.freshet.adsa.meter.MeteredStage;
import dev.freshet.adsa.meter.TalliedFigure;
import dev.freshet.engine.flow.RegressionSums;
import dev.freshet.queueing.flow.CommitGroup;
import dev.freshet.queueing.flow.Cost;
import dev.freshet.records.spec.GroupSpec;
import java.util.List;

/**
 * What a group's commits cost.
 *
 * @param rowsPerSecond what its loader was given while it was measured
 * @param measuredRows the mean size of its commits then
 * @param updateShare the share of its rows that changed a row, and so were folded with another
 * @param stallSeconds the variance that each second of work on rows adds to a commit's time. Stalls and slow spells hit
 *     work in proportion to its length, so they matter little at a low load and much at a high one
 */
record FittedGroup(
        GroupSpec spec,
        CostLine line,
        double rowsPerSecond,
        double measuredRows,
        double updateShare,
        double stallSeconds) {
    /** Updates get cheaper as commits grow, since more of them meet in one key or one page. Found on MySQL. */
    private static final double UPDATE_EXPONENT = -0.05;

    private static final int SETTLING_COMMITS = 100;

    static FittedGroup of(GroupSpec spec, MeterTallies measured) {
        RegressionSums commits = measured.of(TalliedFigure.COMMIT, spec.name());
        RegressionSums written = measured.of(TalliedFigure.WRITTEN, spec.name());
        double updateShare = written.sumX() == 0 ? 0 : Math.min(1, 2 * (1 - written.yPerX()));
        return new FittedGroup(
                spec,
                CostLine.throughCommits(measured, spec.name()),
                commits.sumX() / measured.seconds(),
                Math.max(1, commits.meanX()),
                updateShare,
                0);
    }

    FittedGroup with(double otherStallSeconds) {
        return new FittedGroup(spec, line, rowsPerSecond, measuredRows, updateShare, otherStallSeconds);
    }

    String name() {
        return spec.name();
    }

    /** The share of a core that its rows take, here and in the database. */
    double rowLoad(double scale) {
        return Math.min(1, scale * rowsPerSecond * line.secondsPerRow());
    }

    CommitGroup at(double scale, CoreContention contention) {
        CostLine contended = line.times(contention.onFixedCosts(), contention.onALoadersRow());
        CostLine slowed = contended.times(1, economy(settledRows(scale, contended)));
        double spare = 1 - scale * rowsPerSecond * slowed.secondsPerRow();
        double full = slowed.seconds(spec.maxRows());
        double commitSeconds = spare <= 0 ? full : Math.min(full, slowed.seconds(1) / spare);
        Cost cost = slowed.cost(stallSeconds * rowLoad(scale) * commitSeconds);
        return new CommitGroup(
                spec.name(), List.of(MeteredStage.outletOf(spec.name())), cost, spec.maxRows(), everySeconds());
    }

    /** A commit takes the rows that came during the one before, and so commits settle at one size. */
    private double settledRows(double scale, CostLine cost) {
        double rows = 1;
        for (int commit = 0; commit < SETTLING_COMMITS; commit++) {
            double seconds = Math.max(everySeconds(), cost.seconds(economy(rows) * rows));
            rows = Math.max(1, Math.min(spec.maxRows(), scale * rowsPerSecond * seconds));
        }
        return rows;
    }

    /** The factor on a row's cost, in a commit of so many. */
    private double economy(double commitRows) {
        return Math.pow(Math.max(1, commitRows / measuredRows), UPDATE_EXPONENT * updateShare);
    }

    private double everySeconds() {
        return spec.every().toNanos() / 1e9;
    }
}
