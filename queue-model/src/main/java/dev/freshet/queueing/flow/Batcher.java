package dev.freshet.queueing.flow;

import dev.freshet.queueing.internal.Require;

/** Cuts a block once it holds {@code maxRows}, or {@code lingerSeconds} after its first row. */
public record Batcher(int maxRows, double lingerSeconds) {
    /** Every burst is a block of its own. */
    public static final Batcher NONE = new Batcher(1, 0);

    private static final int MAX_ROWS = 1 << 20;
    private static final double NEGLIGIBLE = 1e-16;

    public Batcher {
        Require.between("the rows in a block", maxRows, 1, MAX_ROWS);
        Require.atLeast("the linger", lingerSeconds, 0);
    }

    /** The blocks, a row's wait for its own to be cut, and the share of them that are cut by size. */
    record Outcome(BlockStream blocks, double meanWaitSeconds, double fullShare) {}

    /**
     * Exact, but for the variance of a block's size. A block is open with j bursts at time t if j − 1 came after the
     * first, and those j did not fill it. Integrating over t turns each Poisson probability into a Poisson tail.
     */
    Outcome cut(double burstsPerSecond, double meanBurstRows) {
        if (burstsPerSecond == 0) {
            return new Outcome(BlockStream.NONE, maxRows == 1 ? 0 : lingerSeconds, 0);
        }
        // Until the end, times are in mean gaps between bursts.
        TailProbabilities comeInTime = TailProbabilities.poisson(burstsPerSecond * lingerSeconds, maxRows);
        // So many bursts fit in some rows if at least as many of those rows each end a burst.
        TailProbabilities fitBelowFull = TailProbabilities.binomial(maxRows - 1, 1 / meanBurstRows);
        TailProbabilities fitInFull = TailProbabilities.binomial(maxRows, 1 / meanBurstRows);
        double open = 0;
        double openSquared = 0;
        double burstsWaiting = 0;
        double timedOut = 0;
        double reached = 1;
        for (int j = 1; j < maxRows; j++) {
            double unfilled = fitBelowFull.atLeast(j);
            double followed = comeInTime.atLeast(j);
            open += unfilled * followed;
            openSquared += 2 * j * unfilled * comeInTime.atLeast(j + 1);
            burstsWaiting += j * fitInFull.atLeast(j + 1) * followed;
            timedOut += unfilled * (reached - followed);
            reached = followed;
            if (unfilled * followed < NEGLIGIBLE) {
                break;
            }
        }
        double bursts = 1 + open;
        double gapScv = (1 + Math.max(0, openSquared - open * open)) / (bursts * bursts);
        double burstScv = 1 - 1 / meanBurstRows;
        double sizeScv = (burstScv + timedOut * open * (1 + burstScv)) / (bursts * bursts);
        BlockStream blocks = new BlockStream(burstsPerSecond / bursts, bursts * meanBurstRows, gapScv, sizeScv);
        return new Outcome(blocks, burstsWaiting / bursts / burstsPerSecond, 1 - timedOut);
    }
}
