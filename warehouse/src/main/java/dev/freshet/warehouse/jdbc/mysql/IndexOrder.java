package dev.freshet.warehouse.jdbc.mysql;

import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowPack;
import java.util.Arrays;

/** Puts rows roughly in the order of a table's index, so that InnoDB finds each on or near the page of the one before. */
final class IndexOrder {
    private IndexOrder() {}

    /** Only the leading bits of the key's first column count. Rows that agree in those keep their order. */
    static RowPack sort(RowPack rows, String column) {
        Column key = rows.column(rows.schema().indexOf(column));
        long[] order = new long[rows.size()];
        long least = Long.MAX_VALUE;
        long greatest = Long.MIN_VALUE;
        boolean ascend = true;
        for (int row = 0; row < order.length; row++) {
            order[row] = leadingBits(key, row);
            ascend &= order[row] >= greatest;
            least = Math.min(least, order[row]);
            greatest = Math.max(greatest, order[row]);
        }
        if (ascend) {
            return rows;
        }
        int droppedBits = Math.max(0, Integer.SIZE + 1 - Long.numberOfLeadingZeros(greatest - least));
        for (int row = 0; row < order.length; row++) {
            order[row] = (order[row] - least) >>> droppedBits << Integer.SIZE | row;
        }
        Arrays.sort(order);
        int[] selection = new int[order.length];
        Arrays.setAll(selection, i -> (int) order[i]);
        return rows.select(selection);
    }

    private static long leadingBits(Column key, int row) {
        if (key.isNull(row)) {
            return 0;
        } else if (!key.type().isVariableWidth()) {
            return key.getLong(row);
        }
        long bits = 0;
        for (int i = 0, at = key.start(row); i < Long.BYTES; i++, at++) {
            bits = bits << Byte.SIZE | (at < key.end(row) ? key.bytes()[at] & 0xFF : 0);
        }
        return bits ^ Long.MIN_VALUE;
    }
}
