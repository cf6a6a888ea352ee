package dev.freshet.experiments.paper;

import dev.freshet.experiments.rig.MarkdownTable;
import dev.freshet.experiments.rig.RowAgeProbe;
import dev.freshet.experiments.rig.RunSamples;
import dev.freshet.experiments.rig.SvgChart;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** An experiment's samples, as a table and as a chart with a panel for each measure. */
final class ExperimentReport {
    private final String title;
    private final String setting;
    private final Map<String, Map<String, SortedMap<Double, RunSamples>>> linesByMeasure = new LinkedHashMap<>();

    /** @param setting what the experiment varies, which runs along the x axis */
    ExperimentReport(String title, String setting) {
        this.title = title;
        this.setting = setting;
    }

    void add(String measure, String line, int x, double value) {
        linesByMeasure
                .computeIfAbsent(measure, absent -> new LinkedHashMap<>())
                .computeIfAbsent(line, absent -> new TreeMap<>())
                .computeIfAbsent((double) x, absent -> new RunSamples())
                .add(value);
    }

    void addAges(String line, int x, RowAgeProbe.Ages ages) {
        add("median freshness, ms", line, x, ages.millis(50));
        add("p99 freshness, ms", line, x, ages.millis(99));
    }

    void publish(Path chart) throws IOException {
        List<SvgChart.Panel> panels = new ArrayList<>();
        linesByMeasure.forEach((measure, lines) -> panels.add(new SvgChart.Panel("", setting, measure, lines)));
        new SvgChart(title, panels.size(), panels).write(chart);
        System.out.println(title + "\n\n" + table());
    }

    private MarkdownTable table() {
        MarkdownTable table = new MarkdownTable(Stream.concat(Stream.of("", setting), linesByMeasure.keySet().stream())
                .toArray(String[]::new));
        linesByMeasure
                .values()
                .iterator()
                .next()
                .forEach((line, points) -> points.keySet().forEach(x -> {
                    List<String> cells = new ArrayList<>(List.of(line, String.format(Locale.ROOT, "%,.0f", x)));
                    for (Map<String, SortedMap<Double, RunSamples>> lines : linesByMeasure.values()) {
                        cells.add(Objects.requireNonNull(
                                        Objects.requireNonNull(lines.get(line)).get(x))
                                .format());
                    }
                    table.add(cells);
                }));
        return table;
    }
}
