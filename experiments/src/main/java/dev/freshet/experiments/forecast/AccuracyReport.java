package dev.freshet.experiments.forecast;

import dev.freshet.adsa.forecast.Prediction;
import dev.freshet.adsa.forecast.Prediction.Queue;
import dev.freshet.adsa.forecast.Prediction.Stay;
import dev.freshet.experiments.forecast.PredictionScores.Point;
import dev.freshet.experiments.forecast.PredictionScores.Series;
import dev.freshet.experiments.rig.MarkdownTable;
import dev.freshet.experiments.rig.RunSamples;
import dev.freshet.experiments.rig.SvgChart;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The errors as tables and a chart. An error is |predicted − measured| / measured. */
record AccuracyReport(PredictionScores scores) {

    /** One queue, as it was and as it was predicted. */
    private record Pair(Queue actual, Queue predicted) {}

    String tables() {
        return errors() + "\n" + uncertainty() + "\n" + freshness();
    }

    SvgChart chart() {
        List<SvgChart.Panel> panels = new ArrayList<>();
        for (Series series : scores.series()) {
            Map<String, SortedMap<Double, RunSamples>> lines = new LinkedHashMap<>();
            lines.put("measured", line(series, point -> point.actual().total().measured()));
            lines.put("refined", line(series, point -> point.predicted().total().refined()));
            lines.put(
                    "plain Jackson, where finite",
                    line(series, point -> point.predicted().total().jackson()));
            panels.add(new SvgChart.Panel(series.name(), "% of capacity", "mean freshness, ms", lines));
        }
        return new SvgChart(
                "Predicted from a fit at " + ForecastExperiment.FITTED_PERCENT + "% of capacity", 2, panels);
    }

    private MarkdownTable errors() {
        MarkdownTable table = new MarkdownTable(
                "error of", "points", "refined: median", "90th percentile", "Jackson: median", "90th percentile");
        List<Pair> totals = scores.points().stream()
                .map(point -> new Pair(point.actual().total(), point.predicted().total()))
                .toList();
        table.add(row("**mean freshness**", totals, Stay::seconds));
        table.add(row("**rows in the system**", totals, Stay::rows));
        table.add(row("rows at the senders", queues("sender"), Stay::rows));
        table.add(row("rows in the log", queues("log"), Stay::rows));
        table.add(row("rows at each step", queues("step"), Stay::rows));
        table.add(row("rows at the loader", queues("group"), Stay::rows));
        return table;
    }

    private String uncertainty() {
        double[] errors = scores.points().stream()
                .mapToDouble(Point::uncertainty)
                .sorted()
                .toArray();
        return "The standard error of a measured freshness: median " + percentile(errors, 0.5) + ", 90th percentile "
                + percentile(errors, 0.9) + "\n";
    }

    private MarkdownTable freshness() {
        List<String> headings = new ArrayList<>(List.of("flow", "capacity, rows/s", "predicted", "error"));
        ForecastExperiment.SCORED_PERCENTS.forEach(percent -> headings.add("ms at " + percent + "%"));
        MarkdownTable table = new MarkdownTable(headings.toArray(String[]::new));
        for (Series series : scores.series()) {
            double predicted = orInfinite(series.atFit().capacityRowsPerSecond());
            List<String> cells = new ArrayList<>(List.of(
                    series.name(),
                    String.format(Locale.ROOT, "%,.0f", series.measuredCapacity()),
                    String.format(Locale.ROOT, "%,.0f", predicted),
                    String.format(Locale.ROOT, "%+.0f%%", 100 * (predicted / series.measuredCapacity() - 1))));
            series.points().forEach(point -> cells.add(millis(point.actual(), point.predicted())));
            table.add(cells);
        }
        return table;
    }

    private List<Pair> queues(String kind) {
        List<Pair> pairs = new ArrayList<>();
        for (Point point : scores.points()) {
            for (int i = 0; i < point.actual().queues().size(); i++) {
                Queue actual = point.actual().queues().get(i);
                if (actual.kind().equals(kind)) {
                    pairs.add(new Pair(actual, point.predicted().queues().get(i)));
                }
            }
        }
        return pairs;
    }

    private static List<String> row(String name, List<Pair> pairs, Function<Stay, @Nullable Double> figure) {
        List<String> cells = new ArrayList<>(List.of(name, Integer.toString(pairs.size())));
        for (Function<Queue, Stay> model : List.<Function<Queue, Stay>>of(Queue::refined, Queue::jackson)) {
            double[] errors = pairs.stream()
                    .mapToDouble(pair -> orInfinite(figure.apply(model.apply(pair.predicted())))
                            / orInfinite(figure.apply(pair.actual().measured())))
                    .map(ratio -> Math.abs(ratio - 1))
                    .sorted()
                    .toArray();
            cells.add(percentile(errors, 0.5));
            cells.add(percentile(errors, 0.9));
        }
        return cells;
    }

    /** By nearest rank. */
    private static String percentile(double[] sorted, double share) {
        double error = sorted[(int) Math.ceil(share * sorted.length) - 1];
        return Double.isInfinite(error) ? "∞" : String.format(Locale.ROOT, "%.0f%%", 100 * error);
    }

    private static String millis(Prediction actual, Prediction predicted) {
        return String.format(
                Locale.ROOT,
                "%.1f / %.1f",
                1e3 * actual.measured().meanFreshnessSeconds(),
                1e3 * orInfinite(predicted.meanFreshnessSeconds()));
    }

    private static SortedMap<Double, RunSamples> line(Series series, Function<Point, Stay> figure) {
        SortedMap<Double, RunSamples> line = new TreeMap<>();
        for (Point point : series.points()) {
            Double seconds = figure.apply(point).seconds();
            if (seconds != null) {
                line.computeIfAbsent(point.percentOfCapacity(), x -> new RunSamples())
                        .add(1e3 * seconds);
            }
        }
        return line;
    }

    private static double orInfinite(@Nullable Double figure) {
        return figure == null ? Double.POSITIVE_INFINITY : figure;
    }
}
