package dev.freshet.engine.operators.join;

import dev.freshet.engine.sort.RecordCursor;
import dev.freshet.engine.sort.RecordStore;
import dev.freshet.engine.sort.SpillingList;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowCodec;
import dev.freshet.records.pack.RowPack;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One input of a blocking join. It takes changes, and then gives the rows that they leave, each with its number of
 * copies. In a sorting store, a retraction comes to lie beside what it takes back, and the rows are in the order of
 * their match values.
 *
 * <pre>
 * key   = the match values, the wanted columns
 * value = the length of the match values, the sign
 * </pre>
 */
final class BlockingJoinInput {
    private final JoinMatch.Side match;
    private final SideColumns columns;
    private final boolean keepsUnmatchable;
    private final RecordStore store;
    private final ByteWriter row = new ByteWriter();
    private @Nullable RecordCursor changes;
    private boolean hasChange;
    private int matchLength;
    private long copies;

    /** {@code keepsUnmatchable} says whether rows with a NULL among their match values are needed. */
    BlockingJoinInput(JoinMatch.Side match, SideColumns columns, boolean keepsUnmatchable, RecordStore store) {
        this.match = match;
        this.columns = columns;
        this.keepsUnmatchable = keepsUnmatchable;
        this.store = store;
    }

    int port() {
        return match.input().port();
    }

    SideColumns columns() {
        return columns;
    }

    void add(RowPack rows) {
        Column[] matched = match.values(rows);
        Column[] stored = columns.stored(rows);
        for (int i = 0; i < rows.size(); i++) {
            if (keepsUnmatchable || !JoinMatch.hasNull(matched, i)) {
                int length = RowCodec.write(matched, i, row.clear()).size();
                int keyLength = RowCodec.write(stored, i, row).size();
                store.add(row.writeUnsigned(length).writeSigned(rows.sign(i)), keyLength);
            }
        }
    }

    /** Moves to the next row, or to the first. False once there is none. */
    boolean next() {
        if (changes == null) {
            changes = store.read();
            hasChange = changes.next();
        }
        copies = 0;
        while (hasChange && (copies == 0 || changes.hasKey(row))) {
            changes.copyKeyTo(row);
            ByteReader value = changes.value();
            matchLength = (int) value.readUnsigned();
            copies += value.readSigned();
            hasChange = changes.next();
        }
        return copies > 0;
    }

    long copies() {
        return copies;
    }

    ByteReader matchValues() {
        return new ByteReader(row.array(), 0, matchLength);
    }

    ByteReader values() {
        return new ByteReader(row.array(), matchLength, row.size());
    }

    /** Orders this row's match values against others, as a sorting store does. */
    int compareMatch(ByteReader other) {
        return Arrays.compareUnsigned(
                row.array(), 0, matchLength, other.array(), other.position(), other.position() + other.remaining());
    }

    /** Adds each copy of this row to the list, with its match values as the key. */
    void copyTo(SpillingList list) {
        for (long copy = 0; copy < copies; copy++) {
            list.add(row, matchLength);
        }
    }
}
