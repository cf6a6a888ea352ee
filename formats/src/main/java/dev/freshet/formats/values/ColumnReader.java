package dev.freshet.formats.values;

import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.pack.QuickParser;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Decimals;
import dev.freshet.records.type.Limits;
import dev.freshet.records.type.Type;

/** Reads one column's value from each row of a chunk. What it throws names the column. */
public final class ColumnReader {
    private final String name;
    private final Type type;
    private final boolean key;
    private final boolean ordersChanges;
    private final boolean required;
    private final int cell;
    private final ValueReader values;
    private final boolean stored;
    private final ColumnBuilder column;

    // What the quick way needs to know of the type and the file.
    private final boolean hasExceptions;
    private final int surelyFittingBytes;
    private final boolean plainNumbers;
    private final boolean wholeNumbers;
    private final boolean dates;
    private final int scale;
    private final long greatest;

    public ColumnReader(ColumnSlots slots, int slot, int cell, ValueReader values, boolean wanted, int expectedRows) {
        this(
                slots,
                slot,
                cell,
                values,
                wanted,
                new ColumnBuilder(slots.type(slot), wanted && cell != RecordLayout.ABSENT ? expectedRows : 1));
    }

    /** One that reads the cell of the slot's own number into the caller's column. */
    public ColumnReader(ColumnSlots slots, int slot, ValueReader values, ColumnBuilder column) {
        this(slots, slot, slot, values, true, column);
    }

    private ColumnReader(
            ColumnSlots slots, int slot, int cell, ValueReader values, boolean wanted, ColumnBuilder column) {
        this.name = slots.name(slot);
        this.type = slots.type(slot);
        this.key = slots.isKey(slot);
        this.ordersChanges = slots.ordersChanges(slot);
        this.required = cell == RecordLayout.ABSENT ? slots.mustBeInFile(slot) : slots.isRequired(slot);
        this.cell = cell;
        this.values = values;
        this.stored = wanted && cell != RecordLayout.ABSENT;
        this.column = column;
        this.hasExceptions = values.hasExceptions();
        this.surelyFittingBytes = !type.isText() || !values.isAllUtf8()
                ? 0
                : type.kind() == Type.Kind.VARCHAR ? type.precision() : Limits.MAX_ROW_BYTES;
        this.plainNumbers = type.isExactNumber() && values.isPointPlain();
        this.wholeNumbers = type.kind() == Type.Kind.INT || type.kind() == Type.Kind.BIGINT;
        this.dates = type.kind() == Type.Kind.DATE;
        this.scale = type.scale();
        this.greatest = switch (type.kind()) {
            case INT -> Integer.MAX_VALUE;
            case DECIMAL -> Decimals.powerOfTen(Math.min(type.precision(), Decimals.LONG_DIGITS)) - 1;
            default -> Long.MAX_VALUE;
        };
    }

    public void read(RecordCells cells) {
        if (!cells.has(cell) || !readQuickly(cells.bytes(cell), cells.start(cell), cells.end(cell))) {
            read(cells, cell, required);
        }
    }

    /** Reads its value of each record, with the cells as scratch. */
    public void read(FieldGrid grid, RecordCells cells) {
        if (cell == RecordLayout.ABSENT) {
            read(cells, cell, required);
            return;
        }
        for (int record = readQuickly(grid, 0); record < grid.size(); record = readQuickly(grid, record + 1)) {
            cells.reset(grid.bytes(), 0);
            cells.set(0, grid.start(record, cell), grid.end(record, cell), RecordCells.Form.BARE);
            read(cells, 0, required);
        }
    }

    /** A delete needs only its key. A time or a version that it gives must still be right, since it may date the delete. */
    public void readOfDelete(RecordCells cells) {
        try {
            read(cells, cell, key);
        } catch (BadValueException e) {
            if (key || ordersChanges || type.isTemporal()) {
                throw e;
            }
            appendNull();
        }
    }

    public void truncate(int rows) {
        column.truncate(rows);
    }

    public Column build(int rows) {
        return stored ? column.build() : Column.nulls(type, rows);
    }

    /** Goes on while values are plain, and returns the first record that it leaves. */
    private int readQuickly(FieldGrid grid, int first) {
        byte[] bytes = grid.bytes();
        int record = stored || hasExceptions ? first : checkQuickly(grid, first);
        while (record < grid.size() && readQuickly(bytes, grid.start(record, cell), grid.end(record, cell))) {
            record++;
        }
        return record;
    }

    /** The same for a column that is only checked, as far as that takes less than reading it. */
    private int checkQuickly(FieldGrid grid, int first) {
        byte[] bytes = grid.bytes();
        int record = first;
        while (wholeNumbers
                && record < grid.size()
                && QuickParser.isShortWhole(bytes, grid.start(record, cell), grid.end(record, cell))) {
            record++;
        }
        while (dates
                && record < grid.size()
                && QuickParser.isDate(bytes, grid.start(record, cell), grid.end(record, cell))) {
            record++;
        }
        return record;
    }

    /** Takes a value that is plain and surely fits, as nearly all are. */
    private boolean readQuickly(byte[] bytes, int from, int to) {
        if (from == to || (hasExceptions && values.isException(bytes, from, to))) {
            return false;
        } else if (to - from <= surelyFittingBytes) {
            if (stored) {
                column.putBytes(bytes, from, to);
            }
            return true;
        }
        long value = plainNumbers
                ? QuickParser.exact(bytes, from, to, scale)
                : dates ? QuickParser.date(bytes, from, to) : QuickParser.NOT_PLAIN;
        if (value > greatest || value < -greatest) {
            return false;
        } else if (stored) {
            column.putLong(value);
        }
        return true;
    }

    private void read(RecordCells cells, int index, boolean needed) {
        if (!cells.has(index) || !appendValue(cells, index)) {
            if (needed) {
                throw new BadValueException(name + ": a value is required");
            }
            appendNull();
        }
    }

    private boolean appendValue(RecordCells cells, int index) {
        try {
            return values.read(cells, index, column, stored);
        } catch (BadValueException e) {
            throw new BadValueException(name + ": " + e.reason());
        }
    }

    public void appendNull() {
        if (stored) {
            column.appendNull();
        }
    }
}
