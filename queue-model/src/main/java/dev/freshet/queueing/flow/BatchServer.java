package dev.freshet.queueing.flow;

/**
 * A server that takes everything waiting whenever it is free, at a cost of a + b·n: a loader, or a group fsync. Under
 * more load its batches grow and a is spread thinner, so it can be always busy and still far from its limit.
 *
 * @param maxRows the cap on a batch, which may be infinite
 */
record BatchServer(Cost cost, double maxRows, BlockStream arrivals) {
    private static final int MAX_GENERATIONS = 100_000;

    static BatchServer uncapped(Cost cost, BlockStream arrivals) {
        return new BatchServer(cost, Double.POSITIVE_INFINITY, arrivals);
    }

    /** The share of its highest rate at which it runs. */
    double load() {
        return rowLoad() + arrivals.rowsPerSecond() * cost.fixedSeconds() / fullBatchRows();
    }

    /** From a row's arrival to the end of its batch. Poisson and periodic arrivals have formulas; the rest is a blend. */
    double meanSeconds() {
        if (load() >= 1) {
            return Double.POSITIVE_INFINITY;
        }
        double contention = Math.min(1, arrivals.load(cost));
        double randomness = Math.min(1, arrivals.gapScv() + contention * cost.fixedScv());
        double poisson = loneSeconds() + (1 + 2 * rowLoad()) * poissonWaitSeconds();
        double periodic = contention < 1 ? loneSeconds() : Math.max(loneSeconds(), 1.5 * busyCycleSeconds());
        return randomness * poisson + (1 - randomness) * periodic + overflowSeconds();
    }

    /** The mean time where a batch that is not full starts no sooner than {@code everySeconds} after the one before. */
    double meanSeconds(double everySeconds) {
        if (everySeconds == 0 || arrivals.perSecond() == 0) {
            return meanSeconds();
        }
        double pace = Math.min(everySeconds, fullBatchRows() / arrivals.rowsPerSecond());
        double wait = Math.max(0, uncapped(new Cost(pace, 0), arrivals).meanSeconds() - pace);
        return Math.max(meanSeconds(), loneSeconds() + (1 + 2 * rowLoad()) * wait);
    }

    /** What a row takes if its block is a batch alone and does not wait. */
    double loneSeconds() {
        return cost.seconds(arrivals.rowsAroundARow());
    }

    /**
     * A batch holds N = max(1, arrivals during the one before) blocks, so that E[N(N − 1)] = λ²E[S²], where S is its
     * duration; and a block waits λE[S²] / 2E[N] for its own to start. Rows in its batch add 2ρ times that.
     */
    private double poissonWaitSeconds() {
        double rate = arrivals.perSecond();
        double a = cost.fixedSeconds();
        double b = cost.secondsPerRow() * arrivals.meanRows();
        double rho = rowLoad();
        double blocksInBatch = (rate * a + chanceOfNoArrivalInABatch()) / (1 - rho);
        double squares = a * a * (1 + cost.fixedScv()) / blocksInBatch + 2 * a * b + b * b * (1 + arrivals.sizeScv());
        return rate * squares / (2 * (1 - rho * rho));
    }

    /** Unrolls the equation of N's generating function from z = 0 to its fixed point at 1. Exact for constant costs. */
    private double chanceOfNoArrivalInABatch() {
        double gap = 1;
        double product = 1;
        double sum = 1;
        for (int generation = 0; generation < MAX_GENERATIONS && gap * product > 1e-15; generation++) {
            product *= Math.exp(-arrivals.perSecond() * cost.fixedSeconds() * gap);
            gap = -Math.expm1(-rowLoad() * gap);
            sum += product * gap;
        }
        return product / sum;
    }

    /**
     * The wait of rows that a full batch leaves behind. A heuristic: the heavy-traffic wait, fading as batches fall
     * short of the cap in the way that Sakasegawa's formula fades with idle servers.
     */
    private double overflowSeconds() {
        if (Double.isInfinite(maxRows) || arrivals.perSecond() == 0) {
            return 0;
        }
        double rate = arrivals.rowsPerSecond();
        double dispersion = arrivals.meanRows() * (arrivals.gapScv() + arrivals.sizeScv());
        double variance = dispersion + rate * rate * cost.fixedVariance() / fullBatchRows();
        double fill = rate * busyCycleSeconds() / fullBatchRows();
        double fading = Math.pow(fill, Math.sqrt(2 * (fullBatchRows() / variance + 1)));
        return fading * variance * load() * load() / (2 * rate * (1 - load()));
    }

    private double busyCycleSeconds() {
        return cost.fixedSeconds() / (1 - rowLoad());
    }

    private double rowLoad() {
        return arrivals.rowsPerSecond() * cost.secondsPerRow();
    }

    private double fullBatchRows() {
        return Math.max(maxRows, arrivals.meanRows());
    }
}
