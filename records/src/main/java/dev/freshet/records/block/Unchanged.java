package dev.freshet.records.block;

import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/**
 * The values that {@link Changes} leave as they are. A keyed source keeps what it has stored for them, and a new row gets
 * NULL. In the rows themselves they are NULL.
 *
 * @param leftOutColumns whether the source's columns that the rows' schema lacks are unchanged. In blocks of version 1
 *     they are NULL
 * @param marks a row of {@link #MARKS} for each of the rows; empty if no row has a mark
 */
public record Unchanged(boolean leftOutColumns, Optional<RowPack> marks) {
    /**
     * A bit for each unchanged column of the row, by its index in the rows' schema; and whether the row gives a new key
     * to the one that the change just before it deletes.
     */
    static final Schema MARKS = Schema.parse("_columns: bytes", "_new_key: boolean not null");

    static final int COLUMNS = 0;
    static final int NEW_KEY = 1;

    /** No row has a mark. */
    public static final Unchanged UNMARKED = new Unchanged(true, Optional.empty());

    /** The same columns in each of so many rows, in the memory of one. */
    public static Unchanged inEveryRow(BitSet columns, int rows) {
        if (columns.isEmpty() || rows == 0) {
            return UNMARKED;
        }
        List<Column> marks = List.of(
                Column.constant(Type.BYTES, columns.toByteArray(), rows), Column.constant(Type.BOOLEAN, false, rows));
        return new Unchanged(true, Optional.of(RowPack.of(MARKS, marks, rows)));
    }

    /** The columns that are marked in the row, by their indexes in the rows' schema. */
    public BitSet columns(int row) {
        Column bits = marks.map(all -> all.column(COLUMNS)).orElse(null);
        return bits == null || bits.isNull(row)
                ? new BitSet()
                : BitSet.valueOf(ByteBuffer.wrap(bits.bytes(), bits.start(row), bits.end(row) - bits.start(row)));
    }

    /** Whether the row takes its unchanged values from the row that the change before it deletes. */
    public boolean hasNewKey(int row) {
        return marks.isPresent() && marks.get().column(NEW_KEY).getBoolean(row);
    }

    /** Whether it is plain, without a look at each row, that all have the same marks. */
    public boolean isUniform() {
        return marks.map(all -> all.columns().stream().allMatch(Column::isConstant))
                .orElse(true);
    }
}
