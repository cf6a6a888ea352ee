package dev.freshet.experiments.rig;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What several runs measured, in the order of first mention. Each sample also goes to standard error as it comes. */
public final class MeasuredFigures {
    private record Name(String work, String figure) {}

    private final Map<Name, RunSamples> figures = new LinkedHashMap<>();

    public void add(String work, String figure, double value) {
        System.err.printf(Locale.ROOT, "%s: %s: %,.2f%n", work, figure, value);
        figures.computeIfAbsent(new Name(work, figure), absent -> new RunSamples())
                .add(value);
    }

    public void rate(String work, String who, long rows, double seconds) {
        add(work, who + ", rows/s", rows / seconds);
    }

    @Override
    public String toString() {
        MarkdownTable table = new MarkdownTable("work", "figure", "median (least to greatest)");
        figures.forEach((name, samples) -> table.add(List.of(name.work(), name.figure(), samples.format())));
        return table.toString();
    }
}
