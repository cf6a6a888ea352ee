package dev.freshet.formats.delimited;

import dev.freshet.formats.input.UnusableFileException;
import dev.freshet.formats.values.ColumnNames;
import dev.freshet.formats.values.RecordLayout;
import dev.freshet.formats.values.Slots;
import dev.freshet.records.Messages;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** A header line, matched to a source's columns. */
final class Header {
    private final List<String> names;
    private final Slots slots;
    private final int[] cells;

    /** A repeated heading goes by its number only if the source has such a column, since else it may be a mistake. */
    Header(List<String> headings, Slots slots) {
        List<String> numbered = ColumnNames.numbered(headings);
        this.names = IntStream.range(0, headings.size())
                .mapToObj(cell -> (slots.find(numbered.get(cell)) == Slots.UNKNOWN ? headings : numbered).get(cell))
                .toList();
        this.slots = slots;
        this.cells = new int[slots.count()];
        Arrays.fill(cells, RecordLayout.ABSENT);
        for (int cell = 0; cell < names.size(); cell++) {
            int slot = slots.find(names.get(cell));
            if (slot != Slots.UNKNOWN) {
                cells[slot] = isAbsent(slot) ? cell : closer(slot, cells[slot], cell);
            }
        }
    }

    /** For each slot, the cell that holds it. */
    List<Integer> cells() {
        return Arrays.stream(cells).boxed().toList();
    }

    /** The cells up to the last one with a name. */
    int namedWidth() {
        int width = names.size();
        while (names.get(width - 1).isEmpty()) {
            width--;
        }
        return width;
    }

    /** Refuses a header under which rows would be lost or misread, and tells of lesser differences. */
    void check(long line, Consumer<String> notices) {
        List<Integer> used = cells();
        List<String> unknown = IntStream.range(0, names.size())
                .filter(cell -> !used.contains(cell) && !names.get(cell).isEmpty())
                .mapToObj(names::get)
                .toList();
        for (String name : unknown) {
            int meant = slots.misspelt(name, this::isAbsent);
            if (meant != Slots.UNKNOWN) {
                throw new UnusableFileException("line " + line + ": " + slots.describeMisspelling(name, meant));
            }
        }
        List<String> needed = absentColumns(slots::mustBeInFile);
        if (!needed.isEmpty()) {
            throw new UnusableFileException("line " + line + ": the header lacks " + Slots.list(needed)
                    + ", which source " + slots.sourceName() + " cannot do without; it has " + Slots.list(names));
        }
        List<String> missing = absentColumns(slot -> true);
        if (!missing.isEmpty()) {
            notices.accept((slots.isKeyed() ? "keeping the stored values" : "loading NULL")
                    + " for what the header lacks: " + Slots.list(missing));
        }
        if (!unknown.isEmpty()) {
            notices.accept(slots.describeIgnored(unknown));
        }
    }

    /** Of two cells that could both be a slot, the one that spells its name. */
    private int closer(int slot, int one, int other) {
        if (slots.isCalled(slot, names.get(one)) == slots.isCalled(slot, names.get(other))) {
            throw new UnusableFileException("the header names " + Messages.quote(slots.name(slot))
                    + " twice, in fields " + (one + 1) + " and " + (other + 1) + "; rename one");
        }
        return slots.isCalled(slot, names.get(one)) ? one : other;
    }

    private boolean isAbsent(int slot) {
        return cells[slot] == RecordLayout.ABSENT;
    }

    private List<String> absentColumns(IntPredicate among) {
        return IntStream.range(0, slots.columns())
                .filter(this::isAbsent)
                .filter(among)
                .mapToObj(slots::name)
                .toList();
    }
}
