package dev.freshet.experiments.forecast;

import dev.freshet.adsa.forecast.ForecastQuestion;
import dev.freshet.adsa.forecast.Prediction;
import dev.freshet.adsa.forecast.Predictor;
import dev.freshet.adsa.meter.ModelFit;
import dev.freshet.engine.plan.Plan;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.math3.stat.descriptive.SummaryStatistics;

/** Each prediction beside what then happened. */
record PredictionScores(List<Series> series) {
    /** One flow and one kind of source. */
    record Series(String name, double measuredCapacity, Prediction atFit, List<Point> points) {}

    /**
     * A scored load. Of {@code actual} only the measured figures are used, and of {@code predicted} only the models'.
     *
     * @param uncertainty the standard error of the measured freshness, as a share of it
     */
    record Point(double percentOfCapacity, Prediction actual, Prediction predicted, double uncertainty) {}

    static PredictionScores of(List<Path> roots) throws IOException {
        List<Series> series = new ArrayList<>();
        for (FlowShape shape : FlowShape.values()) {
            for (ArrivalPattern arrivals : ArrivalPattern.values()) {
                List<ForecastResults> runs = roots.stream()
                        .map(root -> new ForecastResults(root, shape, arrivals))
                        .filter(ForecastResults::exist)
                        .toList();
                if (!runs.isEmpty()) {
                    series.add(score(shape + ", " + arrivals, runs, shape.plan()));
                }
            }
        }
        if (series.isEmpty()) {
            throw new IllegalStateException("no measurements in " + roots + "; give --flow");
        }
        return new PredictionScores(series);
    }

    List<Point> points() {
        return series.stream().flatMap(each -> each.points().stream()).toList();
    }

    private static double uncertainty(List<ModelFit> turns) {
        SummaryStatistics freshness = new SummaryStatistics();
        turns.stream().filter(ModelFit::sawRows).forEach(turn -> freshness.addValue(turn.meanAgeSeconds()));
        return Math.sqrt(freshness.getVariance() / freshness.getN()) / freshness.getMean();
    }

    private static List<ModelFit> turnsAt(List<ForecastResults> runs, int percent, Plan plan) {
        return runs.stream().flatMap(run -> run.turnsAt(percent, plan).stream()).toList();
    }

    private static Series score(String name, List<ForecastResults> runs, Plan plan) throws IOException {
        double capacity = 0;
        for (ForecastResults run : runs) {
            capacity += run.capacity() / runs.size();
        }
        ModelFit fit = ModelFit.sum(turnsAt(runs, ForecastExperiment.FITTED_PERCENT, plan));
        Predictor predictor = new Predictor(plan, fit);
        List<Point> points = new ArrayList<>();
        for (int percent : ForecastExperiment.SCORED_PERCENTS) {
            List<ModelFit> turns = turnsAt(runs, percent, plan);
            ModelFit scored = ModelFit.sum(turns);
            points.add(new Point(
                    100 * scored.rowsPerSecond() / capacity,
                    new Predictor(plan, scored).answer(ForecastQuestion.at(1)),
                    predictor.answer(ForecastQuestion.at(scored.rowsPerSecond() / fit.rowsPerSecond())),
                    uncertainty(turns)));
        }
        return new Series(name, capacity, predictor.answer(ForecastQuestion.at(1)), points);
    }
}
