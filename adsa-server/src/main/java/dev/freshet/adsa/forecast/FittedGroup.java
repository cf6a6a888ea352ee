package dev.freshet.adsa.forecast;

import dev.freshet.queueing.flow.CommitGroup;
import dev.freshet.queueing.flow.Cost;
import dev.freshet.records.spec.GroupSpec;
import java.util.List;

/**
 * What a group's commits cost.
 *
 * @param rowsPerSecond what its loader was given while it was measured
 * @param unevenness the variance of a commit's time over its squared mean. It is the same at every load, since a slow
 *     spell stretches a long commit as much as a short one
 */
record FittedGroup(GroupSpec spec, Line line, double rowsPerSecond, double unevenness) {
    static FittedGroup of(GroupSpec spec, Tallies measured) {
        double rows = measured.of(Figure.COMMIT, spec.name()).sumX();
        return new FittedGroup(spec, Line.throughCommits(measured, spec.name()), rows / measured.seconds(), 0);
    }

    FittedGroup with(double otherUnevenness) {
        return new FittedGroup(spec, line, rowsPerSecond, otherUnevenness);
    }

    String name() {
        return spec.name();
    }

    /** The share of a core that its rows take, here and in the database. */
    double rowLoad(double scale) {
        return Math.min(1, scale * rowsPerSecond * line.secondsPerRow());
    }

    CommitGroup at(double scale, Contention contention) {
        Line slowed = line.times(contention.ofHandOffs(), contention.ofRows());
        double spare = 1 - scale * rowsPerSecond * slowed.secondsPerRow();
        double full = slowed.seconds(spec.maxRows());
        double commitSeconds = spare <= 0 ? full : Math.min(full, slowed.seconds(1) / spare);
        Cost cost = slowed.cost(unevenness * commitSeconds * commitSeconds);
        return new CommitGroup(
                spec.name(),
                List.of(Stage.outletOf(spec.name())),
                cost,
                spec.maxRows(),
                spec.every().toNanos() / 1e9);
    }
}
