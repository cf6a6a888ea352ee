package dev.freshet.experiments.scheduling;

import dev.freshet.experiments.rig.MarkdownTable;
import dev.freshet.experiments.rig.RunSamples;
import dev.freshet.experiments.rig.SvgChart;
import dev.freshet.experiments.scheduling.RunMeasurements.Measure;
import dev.freshet.pipeline.sections.EngineSettings.Policy;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/**
 * The tables and charts of {@link PolicyExperiment}.
 *
 * @param centre where the series over size crosses the one over selectivity
 */
record PolicyReport(List<Result> results, Point centre) {
    record Point(double scale, double selectivity) {}

    record Result(WorkflowShape workflow, EngineSetup setup, Point point, Policy policy, RunMeasurements measurements) {
        boolean isRivalOf(Result other) {
            return workflow == other.workflow && setup == other.setup && point.equals(other.point);
        }
    }

    MarkdownTable everyPoint() {
        MarkdownTable table = new MarkdownTable(
                "workflow", "setup", "scale", "selectivity", "policy", "time, ms", "mean, MiB", "peak, MiB");
        for (Result result : results) {
            table.add(List.of(
                    result.workflow(),
                    result.setup(),
                    result.point().scale(),
                    result.point().selectivity(),
                    result.policy(),
                    result.measurements().of(Measure.TIME).format("%,.0f"),
                    result.measurements().of(Measure.MEAN_MEMORY).format("%.2f"),
                    result.measurements().of(Measure.PEAK_MEMORY).format("%.2f")));
        }
        return table;
    }

    /** Each policy's medians as multiples of round-robin's: the median and the range of those over all points. */
    MarkdownTable summary() {
        MarkdownTable table =
                new MarkdownTable("setup", "policy, against round-robin", "time", "mean memory", "peak memory");
        for (EngineSetup setup : EngineSetup.values()) {
            for (Policy policy : List.of(Policy.MINIMUM_COST, Policy.MINIMUM_MEMORY)) {
                List<Object> cells = new ArrayList<>(List.of(setup, policy));
                for (Measure measure : Measure.values()) {
                    RunSamples ratios = new RunSamples();
                    where(result -> result.setup() == setup && result.policy() == policy)
                            .forEach(result -> ratios.add(againstRoundRobin(result, measure)));
                    cells.add(ratios.format("%.2f"));
                }
                table.add(cells);
            }
        }
        return table;
    }

    SvgChart overSize(WorkflowShape workflow) {
        return chart(
                String.format(Locale.ROOT, "%s, at selectivity %s", workflow, centre.selectivity()),
                where(result -> result.workflow() == workflow && result.point().selectivity() == centre.selectivity()),
                "TPC-H scale",
                Point::scale);
    }

    SvgChart overSelectivity(WorkflowShape workflow) {
        return chart(
                String.format(Locale.ROOT, "%s, at TPC-H scale %s", workflow, centre.scale()),
                where(result -> result.workflow() == workflow && result.point().scale() == centre.scale()),
                "selectivity",
                Point::selectivity);
    }

    private double againstRoundRobin(Result result, Measure measure) {
        Result base = where(other -> other.isRivalOf(result) && other.policy() == Policy.ROUND_ROBIN)
                .get(0);
        return result.measurements().of(measure).median()
                / base.measurements().of(measure).median();
    }

    private List<Result> where(Predicate<Result> condition) {
        return results.stream().filter(condition).toList();
    }

    private static SvgChart chart(String title, List<Result> shown, String xLabel, ToDoubleFunction<Point> x) {
        List<SvgChart.Panel> panels = new ArrayList<>();
        for (EngineSetup setup : EngineSetup.values()) {
            for (Measure measure : Measure.values()) {
                Map<String, SortedMap<Double, RunSamples>> lines = new LinkedHashMap<>();
                shown.stream()
                        .filter(result -> result.setup() == setup)
                        .forEach(result -> lines.computeIfAbsent(result.policy().toString(), absent -> new TreeMap<>())
                                .put(
                                        x.applyAsDouble(result.point()),
                                        result.measurements().of(measure)));
                panels.add(new SvgChart.Panel(setup + ": " + measure.label, xLabel, measure.unit, lines));
            }
        }
        return new SvgChart(title, Measure.values().length, panels);
    }
}
