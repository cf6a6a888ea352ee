package dev.freshet.formats.fixed;

import dev.freshet.formats.input.FilePosition;
import dev.freshet.formats.input.RecordBatch;
import dev.freshet.formats.input.RecordScanner;
import dev.freshet.formats.input.UnusableFileException;
import dev.freshet.formats.values.ColumnSlots;
import dev.freshet.formats.values.RecordLayout;
import dev.freshet.formats.values.RecordSplitter;
import dev.freshet.records.Messages;
import dev.freshet.records.fixed.FixedField;
import dev.freshet.records.fixed.FixedFormat;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;

/**
 * The layout of fixed-width records, whose fields are put in the cells of their slots.
 *
 * @param fieldOfSlot for each slot, the index of its field, or {@link #ABSENT}
 */
public record FixedRecords(
        FilePosition start,
        ColumnSlots slots,
        FixedFormat format,
        List<Integer> fieldOfSlot,
        CodePage codePage,
        RecordFraming framing,
        boolean countsCharacters)
        implements RecordLayout {
    private static final byte DOS_END_OF_FILE = 0x1A;

    /** Finds each column's field by name. */
    public static List<Integer> match(ColumnSlots slots, List<FixedField> fields) {
        List<Integer> fieldOfSlot = new ArrayList<>(Collections.nCopies(slots.count(), ABSENT));
        for (int index = 0; index < fields.size(); index++) {
            String name = fields.get(index).name();
            int slot = slots.find(name);
            if (slot != ColumnSlots.UNKNOWN && (fieldOfSlot.get(slot) == ABSENT || slots.isCalled(slot, name))) {
                fieldOfSlot.set(slot, index);
            }
        }
        int missing = fieldOfSlot.indexOf(ABSENT);
        if (missing >= 0 && missing < slots.columns()) {
            throw new UnusableFileException("its layout has no field for " + Messages.quote(slots.name(missing)));
        }
        return List.copyOf(fieldOfSlot);
    }

    FixedRecords startingAt(FilePosition first) {
        return new FixedRecords(first, slots, format, fieldOfSlot, codePage, framing, countsCharacters);
    }

    @Override
    public RecordScanner scanner() {
        return framing.scanner();
    }

    @Override
    public RecordSplitter splitter() {
        FixedSplitter fields = new FixedSplitter(this);
        return (bytes, from, to, cells) -> {
            if (isNoRecord(bytes, from, framing instanceof RecordFraming.Lines ? framing.end(bytes, from, to) : to)) {
                return false;
            }
            fields.split(bytes, framing.start(bytes, from, to), framing.end(bytes, from, to), false, cells);
            return true;
        };
    }

    @Override
    public int cellOf(int slot) {
        return fieldOfSlot.get(slot) == ABSENT ? ABSENT : slot;
    }

    /** As with tabs, nothing hints at the decimal mark. */
    @Override
    public byte delimiter() {
        return '\t';
    }

    @Override
    public boolean isText() {
        return framing instanceof RecordFraming.Lines
                && codePage == CodePage.PLAIN
                && !format.layout().hasBinaryFields();
    }

    /** A width may end within a character. */
    @Override
    public boolean hasUtf8Cells(RecordBatch records) {
        return false;
    }

    @Override
    public String show(byte[] bytes, int from, int to) {
        return isText()
                ? RecordLayout.super.show(bytes, from, to)
                : "X'" + HexFormat.of().withUpperCase().formatHex(bytes, from, to) + "'";
    }

    /** An empty line, or what an editor leaves after the last record. */
    private boolean isNoRecord(byte[] bytes, int from, int to) {
        boolean lines = framing instanceof RecordFraming.Lines;
        for (int at = from; at < to; at++) {
            byte code = bytes[at];
            if (lines ? codePage.character(code) != ' ' : code != '\n' && code != '\r' && code != DOS_END_OF_FILE) {
                return false;
            }
        }
        return lines || to - from < format.layout().length();
    }
}
