package dev.freshet.queueing.flow;

import dev.freshet.queueing.internal.Require;

/**
 * Where rows come from. Bursts start at random, as a Poisson process, and hold a geometric number of rows, which arrive
 * at once and stay together like a transaction's.
 *
 * @param meanBurstRows 1 for Poisson rows; where counts have a variance of I times their mean, (I + 1) / 2
 * @param spool the cost of one write and fsync, which takes all the blocks that wait
 */
public record Source(String name, double rowsPerSecond, double meanBurstRows, Batcher batcher, Cost spool) {
    public Source {
        Require.atLeast("the rate of source \"" + name + "\"", rowsPerSecond, 0);
        Require.atLeast("the mean burst of source \"" + name + "\"", meanBurstRows, 1);
    }

    public double burstsPerSecond() {
        return rowsPerSecond / meanBurstRows;
    }

    /** The spool's thread also watches the clock, so a block stays open past its time while that thread writes. */
    Batcher.Outcome batches() {
        double spare = 1 - rowsPerSecond * spool.secondsPerRow();
        double overrun = spare > 0 ? spool.fixedSeconds() / spare - batcher.lingerSeconds() : 0;
        double rate = burstsPerSecond();
        double extension = overrun > 0 && rate > 0 ? Math.max(0, overrun + Math.expm1(-rate * overrun) / rate) : 0;
        return new Batcher(batcher.maxRows(), batcher.lingerSeconds() + extension).cut(rate, meanBurstRows);
    }
}
