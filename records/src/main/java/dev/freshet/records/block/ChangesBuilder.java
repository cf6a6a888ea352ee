package dev.freshet.records.block;

import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/** Collects {@link Changes} a row at a time: give each column one value, then end the row or refuse it. */
public final class ChangesBuilder {
    /** Stands for a source time or a line that is not known. */
    public static final long UNKNOWN = Long.MIN_VALUE;

    private final String source;
    private final String origin;
    private final PackBuilder rows;
    private final PackBuilder notes = new PackBuilder(Changes.NOTES);
    private final List<UnreadableRow> unreadable = new ArrayList<>();
    private final BitSet unchangedInRow = new BitSet();
    /** Filled only as far as the last row that has a mark. */
    private final PackBuilder marks = new PackBuilder(Unchanged.MARKS);

    private long unreadableBytes;
    private boolean followsDelete;

    public ChangesBuilder(String source, String origin, Schema schema) {
        this.source = source;
        this.origin = origin;
        this.rows = new PackBuilder(schema);
    }

    public ColumnBuilder column(int index) {
        return rows.column(index);
    }

    /**
     * In place of a value for the open row, says that the column is unchanged. A keyed source keeps the value that it has
     * stored. A new row gets NULL, and is rejected if the column is {@code not null}.
     */
    public void markUnchanged(int column) {
        rows.column(column).appendNull();
        unchangedInRow.set(column);
    }

    public int width() {
        return rows.schema().size();
    }

    /** The rows so far, readable or not. */
    public int size() {
        return rows.size() + unreadable.size();
    }

    public long sizeInBytes() {
        return rows.sizeInBytes() + unreadableBytes + (marks.size() == 0 ? 0 : marks.sizeInBytes());
    }

    public void endRow(Op op, long sourceMicros, long line) {
        if (!unchangedInRow.isEmpty()) {
            endMarks(false);
        }
        followsDelete = op == Op.DELETE;
        notes.column(Changes.OP).putLong(op.code());
        note(Changes.SOURCE_TIME, sourceMicros);
        note(Changes.LINE, line);
        notes.endRow();
        rows.endRow();
    }

    /**
     * Ends the second half of an update that changes the key. The first half is the delete of the old key, which must be
     * the last row so far, and the unchanged values are those that were stored under that key.
     */
    public void endRowWithNewKey(long sourceMicros, long line) {
        if (!followsDelete) {
            throw new IllegalStateException("the delete of the old key must come just before, in the same changes");
        }
        endMarks(true);
        endRow(Op.UPDATE, sourceMicros, line);
    }

    /** Forgets the values given since the last row ended. */
    public void abandonRow() {
        unchangedInRow.clear();
        rows.abandonRow();
    }

    /** Abandons the open row, and records why. */
    public void refuseRow(UnreadableRow row) {
        abandonRow();
        unreadable.add(row);
        unreadableBytes += (long) row.reason().length() + row.text().length();
    }

    /** The changes so far. The builder starts again and keeps its buffers. */
    public Changes build() {
        return finish(rows.build(), notes.build());
    }

    /** As {@link #build}, but with no copy, for changes that are encoded before the next value is given. */
    public Changes lend() {
        return finish(rows.lend(), notes.lend());
    }

    private Changes finish(RowPack values, RowPack rowNotes) {
        Changes changes = new Changes(source, origin, values, rowNotes, unreadable);
        if (marks.size() > 0) {
            fillMarksTo(values.size());
            changes = changes.with(new Unchanged(true, Optional.of(marks.build())));
        }
        followsDelete = false;
        unreadable.clear();
        unreadableBytes = 0;
        return changes;
    }

    private void endMarks(boolean hasNewKey) {
        fillMarksTo(rows.size());
        marks.add(unchangedInRow.toByteArray(), hasNewKey);
        unchangedInRow.clear();
    }

    private void fillMarksTo(int size) {
        while (marks.size() < size) {
            marks.add(null, false);
        }
    }

    private void note(int column, long value) {
        if (value == UNKNOWN) {
            notes.column(column).appendNull();
        } else {
            notes.column(column).putLong(value);
        }
    }
}
