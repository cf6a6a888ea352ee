package dev.freshet.formats.fixed;

import dev.freshet.formats.values.ColumnSlots;
import dev.freshet.formats.values.RecordCells;
import dev.freshet.formats.values.RecordLayout;
import dev.freshet.records.fixed.FixedField;
import dev.freshet.records.fixed.FixedFormat;
import dev.freshet.records.fixed.FixedLayout;
import dev.freshet.records.fixed.FixedLayout.Table;
import dev.freshet.records.fixed.Usage;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Type;
import dev.freshet.records.type.Utf8;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the fields of a fixed-width record, and puts each in the cell of its slot. Each belongs to one thread. */
public final class FixedSplitter {
    static final String COUNTS_CHARACTERS =
            "it is too long unless widths count characters; set width_unit: characters in the source's format";

    private static final int UNUSED = -1;

    private final FixedLayout layout;
    private final ColumnSlots slots;
    private final List<Integer> fieldOfSlot;
    private final CodePage codePage;
    private final FieldReader fields;
    private final boolean lines;
    private final boolean countsCharacters;
    /** For each table, the bytes of the elements that the record does not use. */
    private final int[] unusedBytes;

    // The record in hand.
    private byte[] bytes = {};
    private int from;
    private int to;
    private boolean closesGaps;
    private boolean wide;

    public FixedSplitter(FixedRecords records) {
        FixedFormat format = records.format();
        this.layout = format.layout();
        this.slots = records.slots();
        this.fieldOfSlot = records.fieldOfSlot();
        this.codePage = records.codePage();
        this.fields = new FieldReader(format, codePage);
        this.lines = records.framing() instanceof RecordFraming.Lines;
        this.countsCharacters = records.countsCharacters();
        this.unusedBytes = new int[layout.tables().size()];
    }

    /** Fills the cells from a record's own bytes. With {@code keyOnly}, nothing else is looked at. */
    public void split(byte[] record, int start, int end, boolean keyOnly, RecordCells cells) {
        bytes = record;
        from = start;
        to = end;
        wide = countsCharacters && !Utf8.isAscii(bytes, from, to) && Utf8.isValid(bytes, from, to);
        closesGaps = !lines && to - from < layout.length();
        refuseExcess();
        for (int table = 0; table < unusedBytes.length; table++) {
            unusedBytes[table] = keyOnly ? 0 : measure(table);
        }
        cells.reset(bytes, slots.count());
        for (int slot = 0; slot < slots.count(); slot++) {
            int index = fieldOfSlot.get(slot);
            if (index != RecordLayout.ABSENT && (!keyOnly || slots.isKey(slot))) {
                read(index, slot, cells);
            }
        }
    }

    /** Of each float column in the record last split that is not zero: whether its bytes are a normalized hexadecimal one. */
    Stream<Boolean> floatsCouldBeHex() {
        return IntStream.range(0, slots.columns())
                .filter(slot -> slots.type(slot).kind() != Type.Kind.BYTES)
                .map(fieldOfSlot::get)
                .boxed()
                .flatMap(index -> couldBeHex(index).stream());
    }

    private Optional<Boolean> couldBeHex(int index) {
        FixedField field = layout.fields().get(index);
        int offset = offsetOf(index, field.offset(), unusedBytes.length);
        int end = from + offset + field.shape().width();
        if (field.shape().usage() != Usage.FLOAT
                || field.overlaid()
                || offset == UNUSED
                || end > to
                || IntStream.range(from + offset + 1, end).allMatch(at -> bytes[at] == 0)) {
            return Optional.empty();
        }
        // The exponent takes the first byte, and the fraction's first digit is never 0.
        return Optional.of((bytes[from + offset + 1] & 0xF0) != 0);
    }

    private void read(int index, int slot, RecordCells cells) {
        FixedField field = layout.fields().get(index);
        int offset = offsetOf(index, field.offset(), unusedBytes.length);
        // A line may have lost its trailing spaces. Any other record that ends before a field does not have it.
        if (offset == UNUSED || (!lines && offset >= to - from)) {
            return;
        }
        try {
            int end = indexOf(offset + field.shape().width());
            fields.read(field, slots.type(slot), bytes, indexOf(offset), end, cells, slot);
        } catch (BadValueException e) {
            throw new BadValueException(slots.name(slot) + ": " + e.reason());
        }
    }

    private int measure(int tableIndex) {
        Table table = layout.tables().get(tableIndex);
        if (offsetOf(table.firstField(), table.offset(), tableIndex) == UNUSED) {
            return 0;
        }
        FixedField counter = layout.fields().get(table.counter());
        int offset = offsetOf(table.counter(), counter.offset(), tableIndex);
        int end = indexOf(offset + counter.shape().width());
        int count = offset == UNUSED ? 0 : fields.count(counter, bytes, indexOf(offset), end, table.maxElements());
        if (count < 0 && !counter.overlaid()) {
            throw new BadValueException(counter.name() + ": it is no count from 0 to " + table.maxElements());
        }
        int unused = (table.maxElements() - Math.max(0, count)) * table.elementBytes();
        boolean only = unusedBytes.length == 1;
        if (closesGaps && only && !counter.overlaid() && table.end() - unused > to - from) {
            throw new BadValueException(counter.name() + ": the record ends before its " + count + " elements do");
        }
        return unused;
    }

    /** Where a field lies in this record, going by the first so many tables; or {@link #UNUSED}. */
    private int offsetOf(int field, int fullOffset, int tables) {
        int offset = fullOffset;
        for (int index = 0; index < tables; index++) {
            Table table = layout.tables().get(index);
            if (field >= table.endField()) {
                offset -= closesGaps && fullOffset >= table.end() ? unusedBytes[index] : 0;
            } else if (field >= table.firstField() && fullOffset >= table.end() - unusedBytes[index]) {
                return UNUSED;
            }
        }
        return offset;
    }

    private int indexOf(int offset) {
        if (!wide) {
            return Math.min(from + offset, to);
        }
        int at = from;
        for (int character = 0; character < offset && at < to; character++) {
            do {
                at++;
            } while (at < to && Utf8.isContinuation(bytes[at]));
        }
        return at;
    }

    private void refuseExcess() {
        boolean excess = false;
        for (int at = indexOf(layout.length()); at < to; at++) {
            excess |= bytes[at] != 0 && codePage.character(bytes[at]) != ' ';
        }
        // Padding too, if it shows that the writer counted characters: then the fields have shifted.
        if (lines && !wide && fitsOnlyInCharacters(bytes, from, to, layout.length())) {
            throw new BadValueException(COUNTS_CHARACTERS);
        } else if (excess) {
            throw new BadValueException(
                    "the record has " + (to - from) + " bytes where its layout has " + layout.length());
        }
    }

    static boolean fitsOnlyInCharacters(byte[] bytes, int from, int to, int length) {
        return to - from > length && Utf8.isValid(bytes, from, to) && Utf8.length(bytes, from, to) <= length;
    }
}
