package dev.freshet.experiments.forecast;

import java.util.Locale;
import java.util.SplittableRandom;

/** How a source's rows come: in transactions that start at random, each of a geometric number of rows. */
enum ArrivalPattern {
    POISSON(1),
    BURSTY(50);

    final int meanRows;

    ArrivalPattern(int meanRows) {
        this.meanRows = meanRows;
    }

    int nextRows(SplittableRandom random) {
        return meanRows == 1 ? 1 : 1 + (int) (-random.nextExponential() / Math.log1p(-1.0 / meanRows));
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
