package dev.freshet.cli.watch;

import dev.freshet.records.Messages;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Items in aligned columns under their headings. */
final class TextGrid<T> {
    private static final int WIDEST_COLUMN = 48;

    private final List<T> items;
    private final List<StringBuilder> lines = new ArrayList<>();

    TextGrid(List<T> items) {
        this.items = items;
        for (int i = 0; i <= items.size(); i++) {
            lines.add(new StringBuilder());
        }
    }

    TextGrid<T> text(String heading, Function<T, String> cell) {
        return column(heading, cell, "-");
    }

    TextGrid<T> figure(String heading, Function<T, String> cell) {
        return column(heading, cell, "");
    }

    /** Adds a blank line and the grid, unless it has no items. */
    void addTo(List<String> page) {
        if (!items.isEmpty()) {
            page.add("");
            lines.forEach(line -> page.add(line.toString().stripTrailing()));
        }
    }

    private TextGrid<T> column(String heading, Function<T, String> cell, String alignment) {
        List<String> cells = new ArrayList<>(List.of(heading));
        items.forEach(item -> cells.add(Messages.printable(cell.apply(item))));
        int width = Math.min(
                WIDEST_COLUMN, cells.stream().mapToInt(String::length).max().orElseThrow());
        String format = "%" + alignment + Math.max(1, width) + "s  ";
        for (int i = 0; i < cells.size(); i++) {
            lines.get(i).append(format.formatted(cells.get(i)));
        }
        return this;
    }
}
