package dev.freshet.cli.authoring;

import dev.freshet.records.Messages;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.pack.TextFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Compares a table's rows with those expected, in any order, in the columns that the expected ones have. */
final class TableDifference {
    private static final int MOST_ROWS_SHOWN = 20;

    private final List<String> columns;
    /** For each row, how many more times it was found than expected. */
    private final Map<List<String>, Integer> surplus = new LinkedHashMap<>();

    private final int expectedRows;
    private long foundRows;

    TableDifference(RowPack expected) {
        this.columns = expected.schema().names();
        this.expectedRows = expected.size();
        count(expected, -1);
    }

    void found(RowPack rows) {
        foundRows += rows.size();
        count(rows, 1);
    }

    /** Empty if there is none. Rows are sorted, so that a wrong row tends to stand beside the right one. */
    List<String> describe(String table) {
        if (surplus.isEmpty()) {
            return List.of();
        }
        List<List<String>> grid = new ArrayList<>();
        grid.add(labelled("", columns));
        surplus.entrySet().stream()
                .sorted(Comparator.comparing((Map.Entry<List<String>, Integer> row) ->
                                row.getKey().get(0))
                        .thenComparing(Map.Entry::getValue)
                        .thenComparing(row -> row.getKey().toString()))
                .limit(MOST_ROWS_SHOWN)
                .forEach(row -> grid.add(labelled(label(row.getValue()), row.getKey())));
        List<String> lines = new ArrayList<>();
        lines.add("table " + table + " differs (rows expected: " + expectedRows + ", found: " + foundRows + ")");
        grid.forEach(row -> lines.add(aligned(row, grid)));
        if (surplus.size() > MOST_ROWS_SHOWN) {
            lines.add("  and " + (surplus.size() - MOST_ROWS_SHOWN) + " more");
        }
        return lines;
    }

    private void count(RowPack rows, int sign) {
        for (int row = 0; row < rows.size(); row++) {
            int at = row;
            List<String> values =
                    columns.stream().map(name -> shown(rows.column(name), at)).toList();
            surplus.merge(values, sign, (one, other) -> one + other == 0 ? null : one + other);
        }
    }

    /** Text is quoted, which shows its spaces and keeps it apart from NULL. */
    private static String shown(Column column, int row) {
        if (column.isNull(row)) {
            return "NULL";
        }
        String value = TextFormatter.format(column, row);
        return column.type().isVariableWidth() ? '"' + value + '"' : value;
    }

    private static String label(int surplus) {
        return (surplus < 0 ? "- missing" : "+ unexpected") + (Math.abs(surplus) > 1 ? " ×" + Math.abs(surplus) : "");
    }

    private static List<String> labelled(String label, List<String> values) {
        List<String> row = new ArrayList<>(List.of(label));
        values.forEach(value -> row.add(Messages.printable(value)));
        return row;
    }

    private static String aligned(List<String> row, List<List<String>> grid) {
        StringBuilder line = new StringBuilder();
        IntStream.range(0, row.size()).forEach(column -> {
            int width = grid.stream()
                    .mapToInt(other -> other.get(column).length())
                    .max()
                    .orElse(0);
            line.append("  ")
                    .append(row.get(column))
                    .append(" ".repeat(width - row.get(column).length()));
        });
        return line.toString().stripTrailing();
    }
}
