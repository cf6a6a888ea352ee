package dev.freshet.adsa.forecast;

import dev.freshet.queueing.flow.CommitGroup;
import dev.freshet.queueing.flow.Cost;
import dev.freshet.records.spec.GroupSpec;
import java.util.List;

/**
 * What a group's commits cost.
 *
 * @param rowsPerSecond what its loader was given while it was measured
 * @param stallSeconds the variance that each second of work on rows adds to a commit's time. Stalls and slow spells hit
 *     work in proportion to its length, so they matter little at a low load and much at a high one
 */
record FittedGroup(GroupSpec spec, Line line, double rowsPerSecond, double stallSeconds) {
    static FittedGroup of(GroupSpec spec, Tallies measured) {
        double rows = measured.of(Figure.COMMIT, spec.name()).sumX();
        return new FittedGroup(spec, Line.throughCommits(measured, spec.name()), rows / measured.seconds(), 0);
    }

    FittedGroup with(double otherStallSeconds) {
        return new FittedGroup(spec, line, rowsPerSecond, otherStallSeconds);
    }

    String name() {
        return spec.name();
    }

    /** The share of a core that its rows take, here and in the database. */
    double rowLoad(double scale) {
        return Math.min(1, scale * rowsPerSecond * line.secondsPerRow());
    }

    CommitGroup at(double scale, Contention contention) {
        Line slowed = line.times(contention.onFixedCosts(), contention.onALoadersRow());
        double spare = 1 - scale * rowsPerSecond * slowed.secondsPerRow();
        double full = slowed.seconds(spec.maxRows());
        double commitSeconds = spare <= 0 ? full : Math.min(full, slowed.seconds(1) / spare);
        Cost cost = slowed.cost(stallSeconds * rowLoad(scale) * commitSeconds);
        return new CommitGroup(
                spec.name(),
                List.of(Stage.outletOf(spec.name())),
                cost,
                spec.maxRows(),
                spec.every().toNanos() / 1e9);
    }
}
