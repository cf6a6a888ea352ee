package dev.freshet.queueing.flow;

import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * A stream of blocks that are not empty. Rows and blocks are tracked apart: a filter shrinks a block long before it
 * removes one, and a fixed cost is paid by the block.
 */
record BlockStream(double perSecond, double meanRows, double gapScv, double sizeScv) {
    static final BlockStream NONE = new BlockStream(0, 0, 1, 0);

    /** Merges independent streams. A stream's regularity shows only where two neighbouring blocks both come from it. */
    static BlockStream merge(List<BlockStream> streams) {
        double perSecond = sum(streams, BlockStream::perSecond);
        if (perSecond == 0) {
            return NONE;
        }
        double rows = sum(streams, BlockStream::rowsPerSecond);
        double regularity = sum(streams, each -> Math.pow(each.perSecond / perSecond, 2) * (1 - each.gapScv));
        double rowsSquared = sum(streams, each -> each.rowsPerSecond() * each.rowsAroundARow());
        return ofTotals(perSecond, rows, rowsSquared, 1 - regularity);
    }

    double rowsPerSecond() {
        return perSecond * meanRows;
    }

    /** The mean size of the block that a given row is in, which favours the large ones. */
    double rowsAroundARow() {
        return meanRows * (1 + sizeScv);
    }

    /** What is left where each row becomes {@code gain} rows, the fraction of it by chance. */
    BlockStream times(double gain) {
        if (gain == 0 || perSecond == 0) {
            return NONE;
        }
        double fraction = gain % 1;
        double kept = gain >= 1 ? 1 : Math.max(gain, 1 - chanceThatAllRowsFail(gain));
        double rowsSquared = rowsPerSecond() * (gain * gain * rowsAroundARow() + fraction * (1 - fraction));
        return ofTotals(perSecond * kept, rowsPerSecond() * gain, rowsSquared, 1 - kept * (1 - gapScv));
    }

    /** Merges two streams that stem from this one. The parts of one original block become one block again. */
    BlockStream reunite(BlockStream left, BlockStream right) {
        if (left.perSecond == 0 || right.perSecond == 0) {
            return left.perSecond == 0 ? right : left;
        }
        double kept = 1 - (1 - left.perSecond / perSecond) * (1 - right.perSecond / perSecond);
        double rows = left.rowsPerSecond() + right.rowsPerSecond();
        double rowsSquared = left.rowsPerSecond() * left.rowsAroundARow()
                + right.rowsPerSecond() * right.rowsAroundARow()
                + 2 * left.rowsPerSecond() * right.rowsPerSecond() * (1 + sizeScv) / perSecond;
        return ofTotals(perSecond * kept, rows, rowsSquared, 1 - kept * (1 - gapScv));
    }

    /** The busy time that the stream brings a server in a second. */
    double load(Cost cost) {
        return perSecond * cost.seconds(meanRows);
    }

    /** The variance of a block's service time. */
    double variance(Cost cost) {
        return cost.fixedVariance() + Math.pow(cost.secondsPerRow() * meanRows, 2) * sizeScv;
    }

    /**
     * E[(1 − p)ⁿ], taking n − 1 to be binomial, Poisson or negative binomial, whichever has the right variance. That is
     * exact for full blocks, for timed blocks of Poisson rows, and for single bursts.
     */
    private double chanceThatAllRowsFail(double pass) {
        double others = meanRows - 1;
        if (others <= 0) {
            return 1 - pass;
        }
        double excess = sizeScv * meanRows * meanRows / others - 1;
        return (1 - pass) * Math.exp(-others * (excess == 0 ? pass : Math.log1p(excess * pass) / excess));
    }

    private static BlockStream ofTotals(double perSecond, double rows, double rowsSquared, double gapScv) {
        double meanRows = rows / perSecond;
        return new BlockStream(
                perSecond, meanRows, Math.max(0, gapScv), Math.max(0, rowsSquared / rows / meanRows - 1));
    }

    private static double sum(List<BlockStream> streams, ToDoubleFunction<BlockStream> term) {
        return streams.stream().mapToDouble(term).sum();
    }
}
