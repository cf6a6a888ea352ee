package dev.freshet.formats;

import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** The numbers and times in a sample that show, or depend on, the decimal mark and the order of dates. */
final class SampleValues {
    private record Value(int slot, long line, String text) {}

    private final Slots slots;
    private final List<Value> values = new ArrayList<>();
    /** For each slot, how many values it has, whether or not they were kept. */
    private final int[] counts;

    SampleValues(Records records, RecordLayout layout, Slots slots) {
        this.slots = slots;
        this.counts = new int[slots.count()];
        Splitter splitter = layout.splitter(true);
        Cells cells = new Cells();
        for (int record = 0; record < records.count(); record++) {
            if (isRow(splitter, records, record, layout, cells)) {
                for (int slot = 0; slot < slots.count(); slot++) {
                    collect(slot, records.line(record), cells, layout.cellOf(slot));
                }
            }
        }
    }

    List<String> of(Predicate<Type> wanted) {
        return values.stream()
                .filter(value -> wanted.test(slots.type(value.slot())))
                .map(Value::text)
                .distinct()
                .toList();
    }

    /** Stops at a column that needs a setting. Otherwise its rows would be rejected, and the file count as loaded. */
    void refuseIfMostlyAmbiguous(NumberSpelling numbers, DateSpelling dates) {
        int[] ambiguous = new int[counts.length];
        for (Value value : values) {
            int slot = value.slot();
            Type type = slots.type(slot);
            String doubt = type.isNumber() ? numbers.doubt(value.text(), type) : dates.doubt(value.text());
            if (doubt != null && ++ambiguous[slot] * 2 > counts[slot]) {
                throw new UnusableFileException("line " + value.line() + ": " + slots.name(slot) + ": " + doubt);
            }
        }
    }

    private static boolean isRow(Splitter splitter, Records records, int record, RecordLayout layout, Cells cells) {
        try {
            boolean found = splitter.split(records.bytes(), records.start(record), records.end(record), cells);
            layout.checkWidth(cells, false);
            return found;
        } catch (BadValueException e) {
            return false;
        }
    }

    private void collect(int slot, long line, Cells cells, int cell) {
        Type type = slots.type(slot);
        if (!(type.isNumber() || type.isTemporal()) || !cells.hasValue(cell)) {
            return;
        }
        counts[slot]++;
        byte[] bytes = cells.bytes(cell);
        int from = cells.start(cell);
        int to = cells.end(cell);
        boolean telling = type.isNumber() ? NumberSpelling.hasMark(bytes, from, to) : !startsWithYear(bytes, from, to);
        if (telling && cells.form(cell) != Cells.Form.NUMBER) {
            values.add(new Value(slot, line, cells.stripped(cell)));
        }
    }

    private static boolean startsWithYear(byte[] bytes, int from, int to) {
        return to - from > 4
                && bytes[from + 4] == '-'
                && Character.isDigit(bytes[from + 1])
                && Character.isDigit(bytes[from + 2]);
    }
}
