package dev.freshet.experiments.forecast;

import dev.freshet.adsa.forecast.Fit;
import dev.freshet.adsa.forecast.Prediction;
import dev.freshet.adsa.forecast.Predictor;
import dev.freshet.adsa.forecast.Question;
import dev.freshet.engine.plan.Plan;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Each prediction beside what then happened. */
record Scores(List<Series> series) {
    /** One flow and one kind of source. */
    record Series(String name, double measuredCapacity, Prediction atFit, List<Point> points) {}

    /** A scored load. Of {@code actual} only the measured figures are used, and of {@code predicted} only the models'. */
    record Point(double percentOfCapacity, Prediction actual, Prediction predicted) {}

    static Scores of(Path root) throws IOException {
        List<Series> series = new ArrayList<>();
        for (Shape shape : Shape.values()) {
            for (Arrivals arrivals : Arrivals.values()) {
                Results results = new Results(root, shape, arrivals);
                if (results.exist()) {
                    series.add(score(results, shape.plan()));
                }
            }
        }
        if (series.isEmpty()) {
            throw new IllegalStateException("no measurements in " + root + "; give --flow");
        }
        return new Scores(series);
    }

    List<Point> points() {
        return series.stream().flatMap(each -> each.points().stream()).toList();
    }

    private static Series score(Results results, Plan plan) throws IOException {
        Fit fit = results.at(ForecastExperiment.FITTED_PERCENT, plan);
        Predictor predictor = new Predictor(plan, fit);
        List<Point> points = new ArrayList<>();
        for (int percent : ForecastExperiment.SCORED_PERCENTS) {
            Fit scored = results.at(percent, plan);
            points.add(new Point(
                    100 * scored.rowsPerSecond() / results.capacity(),
                    new Predictor(plan, scored).answer(Question.at(1)),
                    predictor.answer(Question.at(scored.rowsPerSecond() / fit.rowsPerSecond()))));
        }
        String name = results.shape() + ", " + results.arrivals();
        return new Series(name, results.capacity(), predictor.answer(Question.at(1)), points);
    }
}
