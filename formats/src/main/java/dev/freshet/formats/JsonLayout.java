package dev.freshet.formats;

import dev.freshet.records.type.BadValueException;
import java.util.function.Consumer;

/** The layout of JSON Lines: an object on each line, whose members are put in the cells of their slots. */
record JsonLayout(Slots slots, byte lineEnd) implements RecordLayout {
    static JsonLayout detect(Sample sample, Slots slots, Consumer<String> notices) {
        JsonLayout layout = new JsonLayout(slots, sample.lineEnd());
        Records records = sample.records(layout.scanner(), Position.START);
        JsonSplitter splitter = new JsonSplitter(slots, true);
        Cells cells = new Cells();
        String firstFault = null;
        for (int record = 0; record < records.count(); record++) {
            try {
                splitter.split(records.bytes(), records.start(record), records.end(record), cells);
            } catch (BadValueException e) {
                firstFault = firstFault != null ? firstFault : "line " + records.line(record) + ": " + e.reason();
            }
        }
        if (firstFault != null && !splitter.hasSeenColumn()) {
            throw new UnusableFileException(
                    firstFault + "; each line must be one JSON object that names " + slots.describeColumns());
        }
        if (!splitter.unknownNames().isEmpty()) {
            notices.accept(slots.describeIgnored(splitter.unknownNames()));
        }
        return layout;
    }

    @Override
    public Position start() {
        return Position.START;
    }

    @Override
    public RecordScanner scanner() {
        return RecordScanner.ofLines(lineEnd);
    }

    @Override
    public Splitter splitter(boolean mayBeWindows1252) {
        return new JsonSplitter(slots, mayBeWindows1252);
    }

    @Override
    public int cellOf(int slot) {
        return slot;
    }

    @Override
    public byte delimiter() {
        return ',';
    }

    @Override
    public void checkWidth(Cells cells, boolean mayEndEarly) {
        // An object has a cell for every slot.
    }
}
