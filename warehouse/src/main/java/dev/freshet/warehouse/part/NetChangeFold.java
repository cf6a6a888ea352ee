package dev.freshet.warehouse.part;

import dev.freshet.records.block.Origins;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.KeyIndex;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowCodec;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.Schema;
import dev.freshet.warehouse.Part;
import java.util.Arrays;
import java.util.List;

/**
 * Folds a table's rows to one net change for each key. The result is views of the packs that came in, and each row
 * in it has the cause of its key's last change.
 *
 * <p>Only a key's first and last rows matter: the first says whether the table has the key, and the last what it is to
 * hold. Rows are numbered across all packs, so that all bookkeeping fits in arrays of those numbers.
 */
public final class NetChangeFold {
    private static final int SUPERSEDED = -1;
    private static final boolean[] NO_RETRACTIONS = {};

    private enum Change {
        NONE,
        DELETE,
        UPSERT,
        INSERT
    }

    private final TableSpec table;
    private final List<RowPack> packs;
    private final int[] keyColumns;
    private final ByteWriter left = new ByteWriter();
    private final ByteWriter right = new ByteWriter();
    /** By pack, the number of its first row. */
    private final int[] starts;
    /** By row, its pack. */
    private final int[] packOf;
    /** By row, the first row with its key, or {@link #SUPERSEDED} unless it is the last. */
    private final int[] firstOf;

    private NetChangeFold(TableSpec table, List<RowPack> packs) {
        this.table = table;
        this.packs = packs;
        this.keyColumns = table.schema().indexesOf(table.key());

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

    public static NetChanges of(TableSpec table, List<RowPack> packs) {
        if (table.writes() == TableSpec.Writes.APPENDS) {
            return new NetChanges(table, List.of(), List.of(), packs, Origins.NONE);
        }
        NetChangeFold fold = new NetChangeFold(table, packs);
        if (fold.keysAscend()) {
            Arrays.setAll(fold.firstOf, row -> row);
        } else {
            fold.linkKeys();
        }
        return fold.netChanges();
    }

    /** New rows mostly come in the order of their keys, which shows without a hash table that no key repeats. */
    private boolean keysAscend() {
        ByteWriter previous = left.clear();
        ByteWriter current = right;
        for (RowPack pack : packs) {
            Column[] key = pack.columns(keyColumns);
            for (int row = 0; row < pack.size(); row++) {
                RowCodec.write(key, row, current.clear());
                if (Arrays.compareUnsigned(previous.array(), 0, previous.size(), current.array(), 0, current.size())
                        >= 0) {
                    return false;
                }
                ByteWriter spare = previous;
                previous = current;
                current = spare;
            }
        }
        return true;
    }

    private void linkKeys() {
        KeyIndex keys = new KeyIndex();
        int[] latestByKey = new int[firstOf.length];
        int row = 0;
        for (RowPack pack : packs) {
            Column[] key = pack.columns(keyColumns);
            for (int inPack = 0; inPack < pack.size(); inPack++, row++) {
                int known = keys.size();
                int number = keys.add(RowCodec.write(key, inPack, left.clear()));
                if (number == known) {
                    firstOf[row] = row;
                } else {
                    firstOf[row] = firstOf[latestByKey[number]];
                    firstOf[latestByKey[number]] = SUPERSEDED;
                }
                latestByKey[number] = row;
            }
        }
    }

    private NetChanges netChanges() {
        NetChanges net = NetChanges.none(table, Origins.NONE);
        Schema keySchema = Part.keySchema(table);
        for (int index = 0; index < packs.size(); index++) {
            RowPack pack = packs.get(index);
            Change[] changes = new Change[pack.size()];
            for (int row = 0; row < changes.length; row++) {
                changes[row] = change(starts[index] + row);
            }
            RowPack unsigned = pack.withColumns(table.schema(), pack.columns()).withRetractions(NO_RETRACTIONS);
            RowPack keys = unsigned.withColumns(keySchema, List.of(pack.columns(keyColumns)));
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
        return sameValues(first, row) ? Change.NONE : Change.UPSERT;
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

    private boolean sameValues(int first, int last) {
        encode(first, left);
        encode(last, right);
        return Arrays.equals(left.array(), 0, left.size(), right.array(), 0, right.size());
    }

    private void encode(int row, ByteWriter out) {
        RowCodec.write(packs.get(packOf[row]), row - starts[packOf[row]], out.clear());
    }
}
