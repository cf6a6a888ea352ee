package dev.freshet.adsa.forecast;

import dev.freshet.adsa.meter.CommitSeries;
import java.util.Arrays;

/**
 * The share of an average commit's time that goes to its rows, and the standard error of that.
 *
 * <p>A commit takes the rows that came during the one before. So in a slow spell of the machine commits are both long
 * and large, and least squares blames the rows. Here a commit takes a + b·n times the machine's slowness, and the
 * likeliest share is the one by which that slowness follows best from the commits before. Surprises count by their
 * logarithm and are not squared, so a stall weighs little.
 */
record RowShare(double mean, double error) {
    /** The weight of the newest commit in the slowness that is expected of the next. */
    private static final double RECENCY = 0.5;

    private static final int TRIES = 12;
    private static final int NARROWINGS = 4;
    private static final double NEGLIGIBLE = 1e-6;
    /** No clock is finer, and so no share is certain. */
    private static final double LEAST_SURPRISE = 1e-4;

    /** The mean of all shares by their likelihood. Where commits say nothing, that is a half, and never the whole. */
    static RowShare of(CommitSeries commits, double meanRows) {
        double from = 0;
        double to = 1;
        for (int narrowing = 1; ; narrowing++) {
            double step = (to - from) / TRIES;
            double[] shares = new double[TRIES];
            for (int i = 0; i < TRIES; i++) {
                shares[i] = from + (i + 0.5) * step;
            }
            double[] likelihoods = likelihoods(commits, meanRows, shares);
            int first = 0;
            int last = TRIES - 1;
            while (likelihoods[first] < NEGLIGIBLE) {
                first++;
            }
            while (likelihoods[last] < NEGLIGIBLE) {
                last--;
            }
            if (narrowing == NARROWINGS || last - first >= TRIES / 3) {
                return weighed(shares, likelihoods);
            }
            from = Math.max(0, shares[first] - step);
            to = Math.min(1, shares[last] + step);
        }
    }

    boolean isClear() {
        return mean > 4 * error;
    }

    /** Against the likeliest, if surprises have Laplace's distribution. */
    private static double[] likelihoods(CommitSeries commits, double meanRows, double[] shares) {
        double[] surprises = Arrays.stream(shares)
                .map(share -> meanSurprise(commits, share / (1 - share) / meanRows))
                .toArray();
        double least = Arrays.stream(surprises).min().orElseThrow();
        return Arrays.stream(surprises)
                .map(surprise -> Math.pow(least / surprise, Math.max(0, commits.size() - 2)))
                .toArray();
    }

    /** @param rowOverFixed b / a */
    private static double meanSurprise(CommitSeries commits, double rowOverFixed) {
        double expected = 0;
        double surprises = 0;
        for (int i = 0; i < commits.size(); i++) {
            double surprise = Math.log(commits.micros(i) / (1 + rowOverFixed * commits.rows(i))) - expected;
            expected += i == 0 ? surprise : RECENCY * surprise;
            surprises += i == 0 ? 0 : Math.abs(surprise);
        }
        return LEAST_SURPRISE + surprises / Math.max(1, commits.size());
    }

    private static RowShare weighed(double[] shares, double[] likelihoods) {
        double all = Arrays.stream(likelihoods).sum();
        double mean = 0;
        double square = 0;
        for (int i = 0; i < shares.length; i++) {
            mean += shares[i] * likelihoods[i] / all;
            square += shares[i] * shares[i] * likelihoods[i] / all;
        }
        return new RowShare(mean, Math.sqrt(Math.max(0, square - mean * mean)));
    }
}
