package dev.freshet.regulator;

import dev.freshet.records.block.ChangesBuilder;
import dev.freshet.records.block.Op;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.LittleEndian;
import dev.freshet.records.bytes.Utf8;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.type.Domain;
import dev.freshet.records.type.Type;
import java.util.function.IntFunction;

/**
 * Rows of any sources on their way to becoming a block. They lie end to end in one buffer, so that a commit is one
 * copy, and the work of sorting them into columns is left to the spool's thread.
 *
 * <pre>
 * row  = a cell of its operation and its source's index, a cell of its source time, a cell for each column
 * cell = tag (1), number (8), and if that is a length: the bytes
 * </pre>
 */
final class Batch {
    /** Large enough that a block's fixed costs vanish, and small enough that two stay within a pack's limits. */
    private static final int FULL_BYTES = 512 << 10;

    private static final int CELL_BYTES = 1 + Long.BYTES;
    private static final int HEAD_BYTES = 2 * CELL_BYTES;
    private static final int NULL = 0;
    private static final int NUMBER = 1;
    private static final int LENGTH = 2;

    private final ByteWriter cells = new ByteWriter();
    private int rowStart;

    int sizeInBytes() {
        return cells.size();
    }

    boolean isEmpty() {
        return cells.size() == 0;
    }

    boolean isFull() {
        return cells.size() >= FULL_BYTES;
    }

    void startRow() {
        rowStart = cells.reserve(HEAD_BYTES);
    }

    void putNull() {
        set(cells.reserve(CELL_BYTES), NULL, 0);
    }

    void putLong(long value) {
        set(cells.reserve(CELL_BYTES), NUMBER, value);
    }

    void putBytes(byte[] bytes, int from, int to) {
        set(cells.reserve(CELL_BYTES), LENGTH, to - from);
        cells.write(bytes, from, to);
    }

    /** A value that is not NULL. */
    void put(Column column, int row) {
        if (column.type().isVariableWidth() || column.isWide(row)) {
            putBytes(column.bytes(), column.start(row), column.end(row));
        } else {
            putLong(column.getLong(row));
        }
    }

    /** Text is checked where it has been encoded. If it does not fit, the row must be abandoned. */
    void appendString(CharSequence text, Type type) {
        int cell = cells.reserve(CELL_BYTES);
        Utf8.write(text, cells);
        Domain.check(type, cells.array(), cell + CELL_BYTES, cells.size());
        set(cell, LENGTH, cells.size() - cell - CELL_BYTES);
    }

    int openRowBytes() {
        return cells.size() - rowStart - HEAD_BYTES;
    }

    void endRow(Source source, Op op, long sourceMicros) {
        set(rowStart, op.code(), source.index());
        set(rowStart + CELL_BYTES, NUMBER, sourceMicros);
    }

    void abandonRow() {
        cells.truncate(rowStart);
    }

    void moveTo(Batch other) {
        other.cells.write(cells.array(), 0, cells.size());
        clear();
    }

    /** Hands each row to the builder for its source's index. The batch starts again. */
    void moveTo(IntFunction<ChangesBuilder> builders) {
        byte[] bytes = cells.array();
        for (int at = 0; at < cells.size(); ) {
            int head = at;
            ChangesBuilder rows = builders.apply((int) number(head));
            at += HEAD_BYTES;
            for (int column = 0, width = rows.width(); column < width; column++) {
                at = copy(at, rows.column(column));
            }
            rows.endRow(Op.ofCode(bytes[head]), number(head + CELL_BYTES), ChangesBuilder.UNKNOWN);
        }
        clear();
    }

    void clear() {
        cells.clear();
    }

    /** Returns where the next cell starts. */
    private int copy(int cell, ColumnBuilder column) {
        int end = cell + CELL_BYTES;
        switch (cells.array()[cell]) {
            case NULL -> column.appendNull();
            case NUMBER -> column.putLong(number(cell));
            default -> {
                end += (int) number(cell);
                column.putBytes(cells.array(), cell + CELL_BYTES, end);
            }
        }
        return end;
    }

    private long number(int cell) {
        return LittleEndian.getLong(cells.array(), cell + 1);
    }

    private void set(int cell, int tag, long number) {
        cells.array()[cell] = (byte) tag;
        LittleEndian.putLong(cells.array(), cell + 1, number);
    }
}
