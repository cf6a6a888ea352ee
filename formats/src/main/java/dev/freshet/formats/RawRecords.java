package dev.freshet.formats;

import dev.freshet.formats.fixed.CodePage;
import dev.freshet.formats.fixed.FixedRecords;
import dev.freshet.formats.fixed.FixedSplitter;
import dev.freshet.formats.fixed.RecordFraming;
import dev.freshet.formats.input.ByteSearch;
import dev.freshet.formats.input.FilePosition;
import dev.freshet.formats.values.ColumnReader;
import dev.freshet.formats.values.ColumnSlots;
import dev.freshet.formats.values.RecordCells;
import dev.freshet.formats.values.ValueReader;
import dev.freshet.formats.values.ValueSpellings;
import dev.freshet.records.block.Changes;
import dev.freshet.records.block.Op;
import dev.freshet.records.block.UnreadableRow;
import dev.freshet.records.fixed.FixedFormat;
import dev.freshet.records.fixed.FixedLayout;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.FileFormat;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.type.BadValueException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Turns fixed-width records that come one at a time, and not in a file, into changes. For one thread. */
public final class RawRecords {
    /** The bytes that must follow a record in its array, whatever they hold. */
    public static final int SLACK_BYTES = ByteSearch.PADDING;

    private static final int EXPECTED_ROWS = 16;

    private final ReadSettings settings;
    private final FixedRecords layout;
    private final FixedSplitter splitter;
    private final ValueReader[] values;
    private final int leastBytes;
    private final RecordCells cells = new RecordCells();
    private final ColumnReader[] columns;
    private final PackBuilder notes = new PackBuilder(Changes.NOTES);
    private final List<UnreadableRow> unreadable = new ArrayList<>();
    private int bytes;

    /** The settings must have a fixed-width format. With no sample to go by, text is UTF-8 unless they say otherwise. */
    public RawRecords(ReadSettings settings) {
        FileFormat file = settings.format();
        FixedFormat format = Objects.requireNonNull(file.fixed());
        FixedLayout fields = format.layout();
        ColumnSlots slots = new ColumnSlots(settings.source());
        this.settings = settings;
        this.layout = new FixedRecords(
                FilePosition.START,
                slots,
                format,
                FixedRecords.match(slots, fields.fields()),
                CodePage.of(file.encoding()),
                new RecordFraming.Sized(fields.length(), 0),
                format.widthUnit() == FixedFormat.WidthUnit.CHARACTERS);
        this.splitter = new FixedSplitter(layout);
        ValueSpellings spellings = ValueSpellings.declared(file, slots);
        this.values = new ValueReader[slots.columns()];
        Arrays.setAll(values, slot -> new ValueReader(spellings, slots, slot, settings.zone(), false));
        boolean varies = format.hasDescriptorWords() || !fields.tables().isEmpty();
        this.leastBytes = varies ? 0 : fields.length();
        this.columns = new ColumnReader[slots.columns()];
        startAgain();
    }

    /** Adds a change, or an unreadable row. Of a delete, only the key is read. */
    public void add(Op op, long sourceMicros, long line, byte[] record, int from, int to) {
        bytes += to - from;
        try {
            read(op == Op.DELETE, record, from, to);
        } catch (BadValueException e) {
            for (ColumnReader column : columns) {
                column.truncate(notes.size());
            }
            refuse(new UnreadableRow(line, e.reason(), layout.show(record, from, to)));
            return;
        }
        notes.column(Changes.OP).putLong(op.code());
        notes.column(Changes.SOURCE_TIME).putLong(sourceMicros);
        notes.column(Changes.LINE).putLong(line);
        notes.endRow();
    }

    public void refuse(UnreadableRow row) {
        unreadable.add(row);
    }

    /** Whether there is a chunk's worth. */
    public boolean isFull() {
        return notes.size() + unreadable.size() >= settings.chunkRows() || bytes >= settings.chunkBytes();
    }

    /** The changes since the last call. */
    public Changes build(String origin) {
        SourceSpec source = settings.source();
        int size = notes.size();
        List<Column> built =
                Arrays.stream(columns).map(column -> column.build(size)).toList();
        Changes changes =
                new Changes(source.name(), origin, RowPack.of(source.schema(), built, size), notes.build(), unreadable);
        startAgain();
        return changes;
    }

    private void read(boolean deletes, byte[] record, int from, int to) {
        if (deletes && !settings.source().isKeyed()) {
            throw new BadValueException(
                    "a delete needs a key, and source " + settings.source().name() + " has none");
        } else if (!deletes && to - from < leastBytes) {
            throw new BadValueException("the record has " + (to - from) + " bytes where its layout has " + leastBytes
                    + "; if records vary in length, set record: rdw");
        }
        splitter.split(record, from, to, deletes, cells);
        for (ColumnReader column : columns) {
            if (deletes) {
                column.readOfDelete(cells);
            } else {
                column.read(cells);
            }
        }
    }

    private void startAgain() {
        Arrays.setAll(columns, slot -> new ColumnReader(layout.slots(), slot, slot, values[slot], true, EXPECTED_ROWS));
        unreadable.clear();
        bytes = 0;
    }
}
