package dev.freshet.formats;

import dev.freshet.formats.input.RecordBatch;
import dev.freshet.formats.values.ColumnReader;
import dev.freshet.formats.values.ColumnSlots;
import dev.freshet.formats.values.FieldGrid;
import dev.freshet.formats.values.RecordCells;
import dev.freshet.formats.values.RecordLayout;
import dev.freshet.formats.values.RecordSplitter;
import dev.freshet.formats.values.ValueReader;
import dev.freshet.records.block.Changes;
import dev.freshet.records.block.Op;
import dev.freshet.records.block.Unchanged;
import dev.freshet.records.block.UnreadableRow;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Limits;
import dev.freshet.records.type.Utf8;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;

/** Turns the records of one chunk into changes. */
final class RowReader {
    private final SourceSpec source;
    private final RecordLayout layout;
    private final RecordBatch records;
    private final RecordSplitter splitter;
    private final RecordCells cells = new RecordCells();
    private final ColumnReader[] columns;
    private final ColumnReader sourceTimes;
    /** The columns that the file lacks, in which a keyed source keeps its stored values. */
    private final BitSet lacking = new BitSet();

    private final int opCell;
    private final ColumnBuilder ops;
    private final ColumnBuilder lines;
    private final List<UnreadableRow> unreadable = new ArrayList<>();

    RowReader(ReadSettings settings, FileLayout fileLayout, RecordBatch records) {
        this.source = settings.source();
        this.layout = fileLayout.records();
        this.records = records;
        this.splitter = layout.splitter();
        ColumnSlots slots = fileLayout.slots();
        boolean utf8 = layout.hasUtf8Cells(records);
        IntFunction<ValueReader> values =
                slot -> new ValueReader(fileLayout.spellings(), slots, slot, settings.zone(), utf8);
        this.columns = new ColumnReader[slots.columns()];
        Arrays.setAll(
                columns,
                slot -> new ColumnReader(
                        slots,
                        slot,
                        layout.cellOf(slot),
                        values.apply(slot),
                        settings.storedColumns().contains(slots.name(slot)),
                        records.count()));
        for (int slot = 0; source.isKeyed() && slot < columns.length; slot++) {
            lacking.set(slot, layout.cellOf(slot) == RecordLayout.ABSENT);
        }
        this.sourceTimes = new ColumnReader(
                slots,
                slots.sourceTime(),
                layout.cellOf(slots.sourceTime()),
                values.apply(slots.sourceTime()),
                true,
                records.count());
        this.opCell = layout.cellOf(slots.op());
        this.ops = new ColumnBuilder(Changes.NOTES.field(Changes.OP).type(), records.count());
        this.lines = new ColumnBuilder(Changes.NOTES.field(Changes.LINE).type(), records.count());
    }

    void readAll() {
        FieldGrid grid = opCell == RecordLayout.ABSENT ? layout.grid().orElse(null) : null;
        for (int from = 0; from < records.count(); from += FieldGrid.MOST_RECORDS) {
            int to = Math.min(records.count(), from + FieldGrid.MOST_RECORDS);
            if (grid == null || !grid.split(records, from, to) || !tryAddRows(grid, from)) {
                for (int record = from; record < to; record++) {
                    read(record);
                }
            }
        }
    }

    /** Adds all or none: a bad value is left to be found, and told of, row by row. */
    private boolean tryAddRows(FieldGrid grid, int firstRecord) {
        try {
            for (ColumnReader column : columns) {
                column.read(grid, cells);
            }
            sourceTimes.read(grid, cells);
        } catch (BadValueException e) {
            dropUnfinishedRows();
            return false;
        }
        for (int record = 0; record < grid.size(); record++) {
            ops.putLong(Op.INSERT.code());
            lines.putLong(records.line(firstRecord + record));
        }
        return true;
    }

    private void read(int record) {
        int from = records.start(record);
        int to = records.end(record);
        try {
            if (isOverLimit(from, to)) {
                throw new BadValueException("the row is over the limit of " + Limits.MAX_ROW_BYTES + " bytes");
            }
            if (splitter.split(records.bytes(), from, to, cells)) {
                addRow(records.line(record));
            }
        } catch (BadValueException e) {
            refuse(record, e.reason());
        }
    }

    /** Reads just the key, and refuses a record in which that is in doubt. */
    void readKey(int record) {
        int[] key = source.schema().indexesOf(source.key());
        try {
            if (records.isOversized()
                    || !splitter.split(records.bytes(), records.start(record), records.end(record), cells)) {
                return;
            }
            // A field too many or too few shifts those after it, and a line that was cut may end inside its key.
            if (!Arrays.stream(key).allMatch(slot -> layout.cellOf(slot) < key.length) || !cells.has(key.length)) {
                layout.checkWidth(cells, false);
            }
            for (int slot : key) {
                columns[slot].read(cells);
            }
            sourceTimes.appendNull();
            ops.putLong(Op.INSERT.code());
            lines.putLong(records.line(record));
        } catch (BadValueException e) {
            refuse(record, e.reason());
        }
    }

    void refuse(int record, String reason) {
        dropUnfinishedRows();
        int from = records.start(record);
        int to = records.end(record);
        String text = isOverLimit(from, to)
                ? Utf8.show(records.bytes(), from, from + RecordBatch.SHOWN_OF_OVERSIZED_BYTES) + "..."
                : layout.show(records.bytes(), from, to);
        unreadable.add(new UnreadableRow(records.line(record), reason, text));
    }

    Changes build(String origin) {
        int size = lines.size();
        List<Column> values =
                Arrays.stream(columns).map(column -> column.build(size)).toList();
        RowPack notes = RowPack.of(Changes.NOTES, List.of(ops.build(), sourceTimes.build(size), lines.build()), size);
        return new Changes(source.name(), origin, RowPack.of(source.schema(), values, size), notes, unreadable)
                .with(Unchanged.inEveryRow(lacking, size));
    }

    private void dropUnfinishedRows() {
        for (ColumnReader column : columns) {
            column.truncate(lines.size());
        }
        sourceTimes.truncate(lines.size());
    }

    private boolean isOverLimit(int from, int to) {
        return records.isOversized() || to - from > Limits.MAX_ROW_BYTES;
    }

    private void addRow(long line) {
        // Too many fields come first: they shift _op, and a message about that would mislead.
        layout.checkWidth(cells, true);
        Op op = cells.hasValue(opCell) ? readOp() : Op.INSERT;
        if (op == Op.DELETE) {
            for (ColumnReader column : columns) {
                column.readOfDelete(cells);
            }
        } else {
            layout.checkWidth(cells, false);
            for (ColumnReader column : columns) {
                column.read(cells);
            }
        }
        sourceTimes.read(cells);
        ops.putLong(op.code());
        lines.putLong(line);
    }

    private Op readOp() {
        Op op = Op.parse(cells.stripped(opCell));
        if (op != Op.INSERT && !source.isKeyed()) {
            throw new BadValueException("_op: " + op + " needs a key, and source " + source.name() + " has none");
        }
        return op;
    }
}
