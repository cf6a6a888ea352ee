package dev.freshet.engine.change.safety;

import java.util.Collection;
import java.util.Collections;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * The tables and columns that were added when rows existed already, and that therefore lack part of their history. Each
 * change of plan passes them on to the next.
 *
 * @param entries each is {@code table NAME}, {@code table NAME.COLUMN} or {@code source NAME.COLUMN}
 */
public record HistoryGaps(Set<String> entries) {
    public static final HistoryGaps NONE = new HistoryGaps(Set.of());

    public HistoryGaps {
        entries = Collections.unmodifiableSet(new TreeSet<>(entries));
    }

    static String ofTable(String table) {
        return "table " + table;
    }

    static String ofTable(String table, String column) {
        return ofTable(table) + "." + column;
    }

    static String ofSource(String source, String column) {
        return "source " + source + "." + column;
    }

    /** Whether the state of a keyed source lacks this column in its older rows. */
    public boolean lacks(String source, String column) {
        return has(ofSource(source, column));
    }

    /** Whether the table was made when rows had passed already, and was not filled with them. */
    public boolean beganLate(String table) {
        return has(ofTable(table));
    }

    /** What is left once all rows of these sources have been sent again. */
    public HistoryGaps afterReading(Collection<String> sources) {
        return new HistoryGaps(entries.stream()
                .filter(gap -> sources.stream().noneMatch(source -> gap.startsWith(ofSource(source, ""))))
                .collect(Collectors.toSet()));
    }

    boolean has(String gap) {
        return entries.contains(gap);
    }
}
