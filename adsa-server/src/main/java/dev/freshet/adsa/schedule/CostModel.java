package dev.freshet.adsa.schedule;

/** What a job of n rows takes: a + b·n, fitted by least squares to past jobs, of which the recent count most. */
final class CostModel {
    private static final double MEMORY = 0.85;

    /** Jobs must differ in size by this share of their mean before they say anything of b. */
    private static final double LEAST_SPREAD = 0.1;

    private double weight;
    private double meanRows;
    private double meanNanos;
    private double rowsVariance;
    private double covariance;
    private double fixedNanos;
    private double nanosPerRow;

    /** The guess stands until the first job has run. */
    CostModel(double fixedNanos, double nanosPerRow) {
        this.fixedNanos = fixedNanos;
        this.nanosPerRow = nanosPerRow;
        this.meanNanos = fixedNanos;
    }

    void learn(long rows, long nanos) {
        weight = weight * MEMORY + 1;
        double share = 1 / weight;
        double moreRows = rows - meanRows;
        double moreNanos = nanos - meanNanos;
        meanRows += share * moreRows;
        meanNanos += share * moreNanos;
        rowsVariance = (1 - share) * (rowsVariance + share * moreRows * moreRows);
        covariance = (1 - share) * (covariance + share * moreRows * moreNanos);
        if (covariance > 0 && Math.sqrt(rowsVariance) > LEAST_SPREAD * meanRows) {
            nanosPerRow = covariance / rowsVariance;
        }
        if (nanosPerRow * meanRows > meanNanos) {
            nanosPerRow = meanNanos / meanRows;
        }
        fixedNanos = meanNanos - nanosPerRow * meanRows;
    }

    double nanos(long rows) {
        return Math.max(1, fixedNanos + nanosPerRow * rows);
    }

    /** The cost of a job of the usual size. */
    double usualNanos() {
        return Math.max(1, meanNanos);
    }

    double fixedNanos() {
        return fixedNanos;
    }

    long rowsWithin(double nanos) {
        return nanosPerRow == 0 ? Long.MAX_VALUE : (long) ((nanos - fixedNanos) / nanosPerRow);
    }
}
