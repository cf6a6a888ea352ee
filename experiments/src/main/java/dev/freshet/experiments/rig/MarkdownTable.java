package dev.freshet.experiments.rig;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** A table as the manual shows it. */
public final class MarkdownTable {
    private final List<String> lines = new ArrayList<>();

    public MarkdownTable(String... headings) {
        add(List.of(headings));
        lines.add("|---".repeat(headings.length) + "|");
    }

    public void add(List<?> cells) {
        lines.add(cells.stream().map(Object::toString).collect(Collectors.joining(" | ", "| ", " |")));
    }

    @Override
    public String toString() {
        return String.join("\n", lines) + "\n";
    }
}
