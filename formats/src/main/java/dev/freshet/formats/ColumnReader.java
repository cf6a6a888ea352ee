package dev.freshet.formats;

import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Type;

/** Reads one column's value from each row of a chunk. What it throws names the column. */
final class ColumnReader {
    private final String name;
    private final Type type;
    private final boolean key;
    private final boolean required;
    private final int cell;
    private final ValueReader values;
    private final boolean stored;
    private final ColumnBuilder column;

    ColumnReader(Slots slots, int slot, int cell, ValueReader values, boolean wanted, int expectedRows) {
        this.name = slots.name(slot);
        this.type = slots.type(slot);
        this.key = slots.isKey(slot);
        this.required = slots.isRequired(slot);
        this.cell = cell;
        this.values = values;
        this.stored = wanted && cell != RecordLayout.ABSENT;
        this.column = new ColumnBuilder(type, stored ? expectedRows : 1);
    }

    void read(Cells cells) {
        read(cells, required);
    }

    /** A delete needs only its key. A time must still be right, since a dimension may close a version at it. */
    void readOfDelete(Cells cells) {
        try {
            read(cells, key);
        } catch (BadValueException e) {
            if (key || type.isTemporal()) {
                throw e;
            }
            appendNull();
        }
    }

    void truncate(int rows) {
        column.truncate(rows);
    }

    Column build(int rows) {
        return stored ? column.build() : Column.nulls(type, rows);
    }

    private void read(Cells cells, boolean needed) {
        if (cell == RecordLayout.ABSENT || cell >= cells.count() || !appendValue(cells)) {
            if (needed) {
                throw new BadValueException(name + ": a value is required");
            }
            appendNull();
        }
    }

    private boolean appendValue(Cells cells) {
        try {
            return values.read(cells, cell, column, stored);
        } catch (BadValueException e) {
            throw new BadValueException(name + ": " + e.reason());
        }
    }

    private void appendNull() {
        if (stored) {
            column.appendNull();
        }
    }
}
