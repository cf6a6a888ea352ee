package dev.freshet.queueing.simulation;

import dev.freshet.queueing.internal.Require;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.descriptive.SummaryStatistics;

/** The mean of a figure over independent runs. */
public record Estimate(double mean, double standardError, int runs) {
    static <T> Estimate of(List<T> runs, ToDoubleFunction<T> figure) {
        SummaryStatistics sample = new SummaryStatistics();
        runs.stream().mapToDouble(figure).forEach(sample::addValue);
        return new Estimate(sample.getMean(), Math.sqrt(sample.getVariance() / runs.size()), runs.size());
    }

    /** Half the width of Student's interval around the mean, at a confidence such as 0.95. */
    public double halfWidth(double confidence) {
        Require.that(confidence > 0 && confidence < 1, "the confidence must lie between 0 and 1, not " + confidence);
        return standardError * new TDistribution(runs - 1).inverseCumulativeProbability((1 + confidence) / 2);
    }
}
