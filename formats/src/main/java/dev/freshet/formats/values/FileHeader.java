package dev.freshet.formats.values;

import dev.freshet.formats.input.UnusableFileException;
import dev.freshet.records.Messages;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** The names of a file's fields, matched to a source's columns. */
public final class FileHeader {
    private final String subject;
    private final List<String> names;
    private final ColumnSlots slots;
    private final int[] cells;

    /**
     * A repeated heading goes by its number only if the source has such a column, since else it may be a mistake.
     *
     * @param subject what messages call it
     */
    public FileHeader(String subject, List<String> headings, ColumnSlots slots) {
        this.subject = subject;
        List<String> numbered = ColumnNames.numbered(headings);
        this.names = IntStream.range(0, headings.size())
                .mapToObj(
                        cell -> (slots.find(numbered.get(cell)) == ColumnSlots.UNKNOWN ? headings : numbered).get(cell))
                .toList();
        this.slots = slots;
        this.cells = new int[slots.count()];
        Arrays.fill(cells, RecordLayout.ABSENT);
        for (int cell = 0; cell < names.size(); cell++) {
            int slot = slots.find(names.get(cell));
            if (slot != ColumnSlots.UNKNOWN) {
                cells[slot] = isAbsent(slot) ? cell : closer(slot, cells[slot], cell);
            }
        }
    }

    /** For each slot, the cell that holds it. */
    public List<Integer> cells() {
        return Arrays.stream(cells).boxed().toList();
    }

    /** The cells up to the last one with a name. */
    public int namedWidth() {
        int width = names.size();
        while (names.get(width - 1).isEmpty()) {
            width--;
        }
        return width;
    }

    /** Refuses a header under which rows would be lost or misread, and tells of lesser differences. */
    public void check(String place, Consumer<String> notices) {
        List<Integer> used = cells();
        List<String> unknown = IntStream.range(0, names.size())
                .filter(cell -> !used.contains(cell) && !names.get(cell).isEmpty())
                .mapToObj(names::get)
                .toList();
        for (String name : unknown) {
            int meant = slots.misspelt(name, this::isAbsent);
            if (meant != ColumnSlots.UNKNOWN) {
                throw new UnusableFileException(place + slots.describeMisspelling(name, meant));
            }
        }
        List<String> needed = absentColumns(slots::mustBeInFile);
        if (!needed.isEmpty()) {
            throw new UnusableFileException(place + subject + " lacks " + ColumnSlots.list(needed) + ", which source "
                    + slots.sourceName() + " cannot do without; it has " + ColumnSlots.list(names));
        }
        List<String> missing = absentColumns(slot -> true);
        if (!missing.isEmpty()) {
            notices.accept((slots.isKeyed() ? "keeping the stored values" : "loading NULL") + " for what " + subject
                    + " lacks: " + ColumnSlots.list(missing));
        }
        if (!unknown.isEmpty()) {
            notices.accept(slots.describeIgnored(unknown));
        }
    }

    /** Of two cells that could both be a slot, the one that spells its name. */
    private int closer(int slot, int one, int other) {
        if (slots.isCalled(slot, names.get(one)) == slots.isCalled(slot, names.get(other))) {
            throw new UnusableFileException(subject + " names " + Messages.quote(slots.name(slot))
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
