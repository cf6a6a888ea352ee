package dev.freshet.records.block;

import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import java.util.ArrayList;
import java.util.List;

/** Collects {@link Changes} a row at a time: give each column one value, then end the row or refuse it. */
public final class ChangesBuilder {
    /** Stands for a source time or a line that is not known. */
    public static final long UNKNOWN = Long.MIN_VALUE;

    private final String source;
    private final String origin;
    private final PackBuilder rows;
    private final PackBuilder notes = new PackBuilder(Changes.NOTES);
    private final List<UnreadableRow> unreadable = new ArrayList<>();
    private long unreadableBytes;

    public ChangesBuilder(String source, String origin, Schema schema) {
        this.source = source;
        this.origin = origin;
        this.rows = new PackBuilder(schema);
    }

    public ColumnBuilder column(int index) {
        return rows.column(index);
    }

    public int width() {
        return rows.schema().size();
    }

    /** The rows so far, readable or not. */
    public int size() {
        return rows.size() + unreadable.size();
    }

    public long sizeInBytes() {
        return rows.sizeInBytes() + unreadableBytes;
    }

    public void endRow(Op op, long sourceMicros, long line) {
        notes.column(Changes.OP).putLong(op.code());
        note(Changes.SOURCE_TIME, sourceMicros);
        note(Changes.LINE, line);
        notes.endRow();
        rows.endRow();
    }

    /** Forgets the values given since the last row ended. */
    public void abandonRow() {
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
        unreadable.clear();
        unreadableBytes = 0;
        return changes;
    }

    private void note(int column, long value) {
        if (value == UNKNOWN) {
            notes.column(column).appendNull();
        } else {
            notes.column(column).putLong(value);
        }
    }
}
