package dev.freshet.queueing.flow;

import java.util.function.IntToDoubleFunction;

/**
 * The chances that a count reaches 0, 1, 2 and so on. Each term follows from its neighbour by one multiplication, where a
 * special function for each would take a hundred.
 */
final class TailProbabilities {
    private static final TailProbabilities ENDLESS = new TailProbabilities(Integer.MAX_VALUE, new double[0]);

    private final int first;
    private final double[] fromFirst;

    private TailProbabilities(int first, double[] fromFirst) {
        this.first = first;
        this.fromFirst = fromFirst;
    }

    /** The tails of a Poisson count, for counts up to {@code greatest}. */
    static TailProbabilities poisson(double mean, int greatest) {
        return mean - reach(mean) > greatest
                ? ENDLESS
                : around((int) mean, reach(mean), Integer.MAX_VALUE, count -> mean / (count + 1));
    }

    static TailProbabilities binomial(int trials, double chance) {
        int mode = (int) Math.min(trials, (trials + 1) * chance);
        double odds = chance / (1 - chance);
        return around(
                mode, reach(trials * chance * (1 - chance)), trials, count -> odds * (trials - count) / (count + 1));
    }

    double atLeast(int count) {
        return count <= first ? 1 : count - first < fromFirst.length ? fromFirst[count - first] : 0;
    }

    /** Further than this from the mode, less than 10⁻¹⁸ of the chance is left. */
    private static double reach(double variance) {
        return 9 * Math.sqrt(variance) + 30;
    }

    /** @param growth the chance of the next count over that of this one */
    private static TailProbabilities around(int mode, double reach, int greatest, IntToDoubleFunction growth) {
        int first = (int) Math.max(0, mode - reach);
        int last = (int) Math.min(greatest, mode + reach);
        double[] weights = new double[last - first + 1];
        weights[mode - first] = 1;
        for (int count = mode; count < last; count++) {
            weights[count + 1 - first] = weights[count - first] * growth.applyAsDouble(count);
        }
        for (int count = mode - 1; count >= first; count--) {
            weights[count - first] = weights[count + 1 - first] / growth.applyAsDouble(count);
        }
        for (int i = weights.length - 2; i >= 0; i--) {
            weights[i] += weights[i + 1];
        }
        for (int i = weights.length - 1; i >= 0; i--) {
            weights[i] /= weights[0];
        }
        return new TailProbabilities(first, weights);
    }
}
