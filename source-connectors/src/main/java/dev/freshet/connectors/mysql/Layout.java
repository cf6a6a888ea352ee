package dev.freshet.connectors.mysql;

import static java.util.stream.Collectors.joining;

import dev.freshet.records.bytes.Digest;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What is known of a table's columns at one place in the binlog, which the catalog may have left behind since.
 *
 * @param ordinals where each of the source's columns lies in the table
 * @param expectedWidth the columns that the next row must have, for ordinals just taken from the catalog; else 0
 * @param labelCounts of each {@code ENUM} and {@code SET}
 * @param meaning a hash of what the columns' values mean
 */
record Layout(List<Integer> ordinals, int expectedWidth, List<Integer> labelCounts, String meaning) {
    static final String FORM = "([0-9]{1,4}(?:[-+][0-9]{1,4})*+),([0-9]{1,4}),((?:\\+[0-9]{1,5})*+),([0-9a-f]{8})";

    static Layout of(Table table) {
        List<Integer> labelCounts = table.columns().stream()
                .map(column -> column.labels().size())
                .filter(count -> count > 0)
                .toList();
        return new Layout(table.ordinals(), 0, labelCounts, meaning(table, labelCounts));
    }

    /** Reads the groups of {@link #FORM}, which start at that one. */
    static Layout parse(Matcher parts, int group) {
        List<Integer> ordinals = new ArrayList<>();
        for (String run : parts.group(group).split("\\+", -1)) {
            String[] ends = run.split("-", -1);
            IntStream.rangeClosed(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]))
                    .forEach(ordinals::add);
        }
        List<Integer> labelCounts = Stream.of(parts.group(group + 2).split("\\+", -1))
                .skip(1)
                .map(Integer::valueOf)
                .toList();
        return new Layout(ordinals, Integer.parseInt(parts.group(group + 1)), labelCounts, parts.group(group + 3));
    }

    static String hash(String text) {
        return HexFormat.of().toHexDigits((int) Digest.fingerprint(text));
    }

    boolean meansTheSameAs(Table table) {
        return ordinals.size() == table.columns().size() && meaning.equals(meaning(table, labelCounts));
    }

    Layout placed(List<Integer> newOrdinals, int width) {
        return new Layout(newOrdinals, width, labelCounts, meaning);
    }

    String format() {
        StringJoiner runs = new StringJoiner("+");
        for (int from = 0, to = 1; from < ordinals.size(); from = to++) {
            while (to < ordinals.size() && ordinals.get(to) == ordinals.get(to - 1) + 1) {
                to++;
            }
            runs.add(ordinals.get(from) + (to - from > 1 ? "-" + ordinals.get(to - 1) : ""));
        }
        return runs + "," + expectedWidth + ","
                + labelCounts.stream().map(count -> "+" + count).collect(joining()) + "," + meaning;
    }

    private static String meaning(Table table, List<Integer> labelCounts) {
        Deque<Integer> counts = new ArrayDeque<>(labelCounts);
        StringJoiner meanings = new StringJoiner("\n");
        for (TableColumn column : table.columns()) {
            meanings.add(column.meaning(column.labels().isEmpty() || counts.isEmpty() ? 0 : counts.remove()));
        }
        return hash(meanings.toString());
    }
}
