package dev.freshet.warehouse.load;

import dev.freshet.records.bytes.LittleEndian;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.Schema;
import dev.freshet.warehouse.Part;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/**
 * Folds a table's rows to one net change for each key. The result is views of the packs that came in.
 *
 * <p>Only a key's first and last rows matter: the first says whether the table has the key, and the last what it is to
 * hold. Rows are numbered across all packs, and the hash table holds those numbers, so neither a key nor a row is ever
 * copied or made an object.
 */
final class Fold {
    private static final int SUPERSEDED = -1;
    /** Keeps a source from choosing keys that collide. The result does not depend on it. */
    private static final long SEED = ThreadLocalRandom.current().nextLong();

    private enum Change {
        NONE,
        DELETE,
        UPSERT,
        INSERT
    }

    private final TableSpec table;
    private final List<RowPack> packs;
    private final int[] keyColumns;
    private final int[] allColumns;
    /** By pack, the number of its first row. */
    private final int[] starts;
    /** By row, its pack. */
    private final int[] packOf;
    /** By row, the first row with its key, or {@link #SUPERSEDED} unless it is the last. */
    private final int[] firstOf;

    private Fold(TableSpec table, List<RowPack> packs) {
        this.table = table;
        this.packs = packs;
        this.keyColumns = table.schema().indexesOf(table.key());
        this.allColumns = IntStream.range(0, table.schema().size()).toArray();
        this.starts = new int[packs.size() + 1];
        for (int pack = 0; pack < packs.size(); pack++) {
            starts[pack + 1] = starts[pack] + packs.get(pack).size();
        }
        this.packOf = new int[starts[packs.size()]];
        this.firstOf = new int[packOf.length];
        for (int pack = 0; pack < packs.size(); pack++) {
            Arrays.fill(packOf, starts[pack], starts[pack + 1], pack);
        }
    }

    static NetChanges of(TableSpec table, List<RowPack> packs) {
        if (table.writes() == TableSpec.Writes.APPENDS) {
            return new NetChanges(table, List.of(), List.of(), packs);
        }
        Fold fold = new Fold(table, packs);
        fold.linkKeys(fold.hashKeys());
        return fold.netChanges();
    }

    private long[] hashKeys() {
        long[] hashes = new long[packOf.length];
        Arrays.fill(hashes, SEED);
        for (int pack = 0; pack < packs.size(); pack++) {
            for (int index : keyColumns) {
                Column column = packs.get(pack).column(index);
                for (int row = 0, at = starts[pack]; row < column.size(); row++, at++) {
                    hashes[at] = hash(hashes[at], column, row);
                }
            }
        }
        return hashes;
    }

    private void linkKeys(long[] hashes) {
        // Each slot holds one more than a key's latest row, so that zero is free. At least half stay free.
        int[] slots = new int[Integer.highestOneBit(hashes.length | 1) * 4];
        int mask = slots.length - 1;
        for (int row = 0; row < hashes.length; row++) {
            int slot = (int) hashes[row] & mask;
            int earlier = slots[slot] - 1;
            while (earlier >= 0 && !(hashes[earlier] == hashes[row] && same(keyColumns, earlier, row))) {
                slot = (slot + 1) & mask;
                earlier = slots[slot] - 1;
            }
            slots[slot] = row + 1;
            if (earlier < 0) {
                firstOf[row] = row;
            } else {
                firstOf[row] = firstOf[earlier];
                firstOf[earlier] = SUPERSEDED;
            }
        }
    }

    private NetChanges netChanges() {
        NetChanges net = NetChanges.none(table);
        Schema keySchema = Part.keySchema(table);
        for (int index = 0; index < packs.size(); index++) {
            RowPack pack = packs.get(index);
            Change[] changes = new Change[pack.size()];
            for (int row = 0; row < changes.length; row++) {
                changes[row] = change(starts[index] + row);
            }
            RowPack keys = RowPack.of(keySchema, List.of(pack.columns(keyColumns)), pack.size());
            RowPack unsigned = RowPack.of(table.schema(), pack.columns(), pack.size());
            select(keys, changes, Change.DELETE, net.deletes());
            select(unsigned, changes, Change.UPSERT, net.upserts());
            select(unsigned, changes, Change.INSERT, net.inserts());
        }
        return net;
    }

    private Change change(int row) {
        int first = firstOf[row];
        if (first == SUPERSEDED) {
            return Change.NONE;
        } else if (table.writes() == TableSpec.Writes.UPSERTS) {
            return Change.UPSERT;
        }
        boolean stays = !isRetraction(row);
        if (!isRetraction(first)) {
            return stays ? Change.INSERT : Change.NONE;
        } else if (!stays) {
            return Change.DELETE;
        }
        return same(allColumns, first, row) ? Change.NONE : Change.UPSERT;
    }

    private static void select(RowPack pack, Change[] changes, Change wanted, List<RowPack> into) {
        int count = 0;
        for (Change change : changes) {
            count += change == wanted ? 1 : 0;
        }
        if (count == changes.length) {
            into.add(pack);
        } else if (count > 0) {
            int[] rows = new int[count];
            for (int row = 0, at = 0; at < count; row++) {
                if (changes[row] == wanted) {
                    rows[at++] = row;
                }
            }
            into.add(pack.select(rows));
        }
    }

    private boolean isRetraction(int row) {
        return packs.get(packOf[row]).isRetraction(row - starts[packOf[row]]);
    }

    private boolean same(int[] columns, int left, int right) {
        RowPack leftPack = packs.get(packOf[left]);
        RowPack rightPack = packs.get(packOf[right]);
        int leftRow = left - starts[packOf[left]];
        int rightRow = right - starts[packOf[right]];
        for (int column : columns) {
            if (!same(leftPack.column(column), leftRow, rightPack.column(column), rightRow)) {
                return false;
            }
        }
        return true;
    }

    private static boolean same(Column left, int leftRow, Column right, int rightRow) {
        if (left.isNull(leftRow) || right.isNull(rightRow)) {
            return left.isNull(leftRow) && right.isNull(rightRow);
        } else if (isRun(left, leftRow) != isRun(right, rightRow)) {
            return false;
        } else if (!isRun(left, leftRow)) {
            return left.getLong(leftRow) == right.getLong(rightRow);
        }
        return Arrays.equals(
                left.bytes(),
                left.start(leftRow),
                left.end(leftRow),
                right.bytes(),
                right.start(rightRow),
                right.end(rightRow));
    }

    private static long hash(long before, Column column, int row) {
        if (!isRun(column, row)) {
            return mix(before + column.getLong(row));
        }
        byte[] bytes = column.bytes();
        int at = column.start(row);
        int end = column.end(row);
        long hash = mix(before + (end - at));
        for (; end - at >= Long.BYTES; at += Long.BYTES) {
            hash = mix(hash + LittleEndian.getLong(bytes, at));
        }
        long tail = 0;
        for (; at < end; at++) {
            tail = (tail << Byte.SIZE) | (bytes[at] & 0xFF);
        }
        return mix(hash + tail);
    }

    private static boolean isRun(Column column, int row) {
        return column.type().isVariableWidth() || column.isWide(row);
    }

    /** Both halves of a 128-bit product, so that every bit of the input reaches the low bits that pick a slot. */
    private static long mix(long value) {
        long goldenRatio = 0x9E3779B97F4A7C15L;
        return Math.multiplyHigh(value, goldenRatio) ^ (value * goldenRatio);
    }
}
