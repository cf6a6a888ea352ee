package dev.freshet.experiments.overhead;

import dev.freshet.experiments.rig.MarkdownTable;
import dev.freshet.experiments.rig.RunSamples;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Named figures, each from several runs. */
final class OverheadSamples {
    private final Map<String, RunSamples> byName = new LinkedHashMap<>();

    void add(String name, double value) {
        byName.computeIfAbsent(name, unused -> new RunSamples()).add(value);
    }

    void addFlatOut(String program, int rows, double plainSeconds, double capturedSeconds) {
        add(program + ": µs a row without capture", plainSeconds * 1e6 / rows);
        add(program + ": % longer with it", 100 * (capturedSeconds / plainSeconds - 1));
    }

    void addPaced(String program, int seconds, double insideSeconds, double addedProcessorSeconds) {
        add(program + ", paced: % of the run inside our calls", 100 * insideSeconds / seconds);
        add(program + ", paced: % of a core added to the process", 100 * addedProcessorSeconds / seconds);
    }

    @Override
    public String toString() {
        MarkdownTable table = new MarkdownTable("figure", "median (its 95% interval)");
        byName.forEach((name, samples) -> table.add(List.of(name, samples.formatWithConfidence("%.2f"))));
        return table.toString();
    }
}
