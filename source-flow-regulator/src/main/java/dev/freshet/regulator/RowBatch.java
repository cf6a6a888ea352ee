package dev.freshet.regulator;

import dev.freshet.records.block.ChangesBuilder;
import dev.freshet.records.block.Op;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.LittleEndian;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.pack.ValueDomain;
import dev.freshet.records.type.Type;
import dev.freshet.records.type.Utf8;
import java.util.function.IntFunction;

/**
 * Rows of any sources on their way to becoming a block. They lie end to end in one buffer, so that a commit is one
 * copy, and the work of sorting them into columns is left to the spool's thread. They are kept short, since each line
 * of the buffer passes from one processor's cache to another's and back.
 *
 * <pre>
 * row  = its source's index × 256 + its operation (4), a cell for each column, a cell for its source time
 * cell = NULL | 1 to 8, so many bytes of a number | RUN, length (4), the bytes
 * </pre>
 */
final class RowBatch {
    /** Large enough that a block's fixed costs vanish, and small enough that two stay within a pack's limits. */
    private static final int FULL_BYTES = 512 << 10;

    /** The most that a block takes for a value, beside its run of bytes. */
    private static final int VALUE_BYTES = 1 + Long.BYTES;

    private static final int RUN_HEAD_BYTES = 1 + Integer.BYTES;
    private static final int NULL = 0;
    private static final int RUN = -1;

    private final ByteWriter cells = new ByteWriter();
    private int sizeInBytes;
    private int rowStart;
    private int openRowBytes;

    /** The most that its whole rows take in a block. */
    int sizeInBytes() {
        return sizeInBytes;
    }

    int openRowBytes() {
        return openRowBytes;
    }

    boolean isEmpty() {
        return sizeInBytes == 0;
    }

    boolean isFull() {
        return sizeInBytes >= FULL_BYTES;
    }

    void startRow() {
        rowStart = cells.reserve(Integer.BYTES);
        openRowBytes = 0;
    }

    void putNull() {
        cells.writeByte(NULL);
        openRowBytes += VALUE_BYTES;
    }

    void putLong(long value) {
        int width = (Long.SIZE - Long.numberOfLeadingZeros(value ^ (value >> 63))) / Byte.SIZE + 1;
        int cell = cells.reserve(VALUE_BYTES);
        cells.array()[cell] = (byte) width;
        LittleEndian.putLong(cells.array(), cell + 1, value);
        cells.truncate(cell + 1 + width);
        openRowBytes += VALUE_BYTES;
    }

    void putBytes(byte[] bytes, int from, int to) {
        int cell = cells.reserve(RUN_HEAD_BYTES);
        cells.write(bytes, from, to);
        endRun(cell);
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
        int cell = cells.reserve(RUN_HEAD_BYTES);
        Utf8.write(text, cells);
        ValueDomain.check(type, cells.array(), cell + RUN_HEAD_BYTES, cells.size());
        endRun(cell);
    }

    void endRow(Source source, Op op, long sourceMicros) {
        LittleEndian.putInt(cells.array(), rowStart, source.index() << Byte.SIZE | op.code());
        if (sourceMicros == ChangesBuilder.UNKNOWN) {
            putNull();
        } else {
            putLong(sourceMicros);
        }
        sizeInBytes += openRowBytes + VALUE_BYTES;
    }

    void abandonRow() {
        cells.truncate(rowStart);
    }

    void moveTo(RowBatch other) {
        other.cells.write(cells.array(), 0, cells.size());
        other.sizeInBytes += sizeInBytes;
        clear();
    }

    /** Hands each row to the builder for its source's index. The batch starts again. */
    void moveTo(IntFunction<ChangesBuilder> builders) {
        // Every number is read as a whole long, the last one too.
        int end = cells.reserve(Long.BYTES);
        byte[] bytes = cells.array();
        for (int at = 0; at < end; ) {
            int head = LittleEndian.getInt(bytes, at);
            ChangesBuilder rows = builders.apply(head >>> Byte.SIZE);
            at += Integer.BYTES;
            for (int column = 0, width = rows.width(); column < width; column++) {
                at = copy(bytes, at, rows.column(column));
            }
            long sourceMicros = bytes[at] == NULL ? ChangesBuilder.UNKNOWN : number(bytes, at);
            rows.endRow(Op.ofCode((byte) head), sourceMicros, ChangesBuilder.UNKNOWN);
            at += 1 + bytes[at];
        }
        clear();
    }

    void clear() {
        cells.clear();
        sizeInBytes = 0;
    }

    private void endRun(int cell) {
        int length = cells.size() - cell - RUN_HEAD_BYTES;
        cells.array()[cell] = RUN;
        LittleEndian.putInt(cells.array(), cell + 1, length);
        openRowBytes += VALUE_BYTES + length;
    }

    /** Returns where the next cell starts. */
    private static int copy(byte[] bytes, int cell, ColumnBuilder column) {
        int tag = bytes[cell];
        if (tag == RUN) {
            int end = cell + RUN_HEAD_BYTES + LittleEndian.getInt(bytes, cell + 1);
            column.putBytes(bytes, cell + RUN_HEAD_BYTES, end);
            return end;
        } else if (tag == NULL) {
            column.appendNull();
        } else {
            column.putLong(number(bytes, cell));
        }
        return cell + 1 + tag;
    }

    private static long number(byte[] bytes, int cell) {
        int spareBits = Long.SIZE - bytes[cell] * Byte.SIZE;
        return LittleEndian.getLong(bytes, cell + 1) << spareBits >> spareBits;
    }
}
