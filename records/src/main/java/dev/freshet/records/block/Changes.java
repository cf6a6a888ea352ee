package dev.freshet.records.block;

import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * One source's changes within a block, in the order it made them.
 *
 * @param origin the file or sender that they came from, as a reject names it
 * @param rows the values, as the sender typed them. All are additions: the notes tell what each row means
 * @param notes a row of {@link #NOTES} for each of the rows
 * @param unchanged the values that the rows do not give
 * @param superseded rejects of this source whose rows the sender has mended or withdrawn
 */
public record Changes(
        String source,
        String origin,
        RowPack rows,
        RowPack notes,
        List<UnreadableRow> unreadable,
        Optional<Snapshot.Part> snapshot,
        Unchanged unchanged,
        List<Reject.Id> superseded) {
    /** The {@link Op}'s code, when the source made the change if it says so, and the row's line in its origin. */
    public static final Schema NOTES = Schema.parse("_op: int not null", "_source_time: instant", "_line: bigint");

    public static final int OP = 0;
    public static final int SOURCE_TIME = 1;
    public static final int LINE = 2;

    public Changes {
        if (notes.size() != rows.size()) {
            throw new IllegalArgumentException(notes.size() + " notes for " + rows.size() + " rows");
        }
        unreadable = List.copyOf(unreadable);
        superseded = List.copyOf(superseded);
    }

    /** Changes that are no part of a snapshot, and mark no value as unchanged. */
    public Changes(String source, String origin, RowPack rows, RowPack notes, List<UnreadableRow> unreadable) {
        this(source, origin, rows, notes, unreadable, Optional.empty(), Unchanged.UNMARKED, List.of());
    }

    public Changes as(Snapshot.Part part) {
        return new Changes(source, origin, rows, notes, unreadable, Optional.of(part), unchanged, superseded);
    }

    public Changes with(Unchanged values) {
        return new Changes(source, origin, rows, notes, unreadable, snapshot, values, superseded);
    }

    public Changes superseding(List<Reject.Id> rejects) {
        return new Changes(source, origin, rows, notes, unreadable, snapshot, unchanged, rejects);
    }

    /** Only the rows at these places, which must not part a new key from the delete before it. */
    public Changes select(int[] places) {
        Unchanged marks =
                new Unchanged(unchanged.leftOutColumns(), unchanged.marks().map(all -> all.select(places)));
        return new Changes(
                source, origin, rows.select(places), notes.select(places), unreadable, snapshot, marks, superseded);
    }

    /** The rows without the columns that are unchanged in all of them, as those are that a file lacks. */
    public RowPack givenColumns() {
        if (rows.isEmpty() || !unchanged.isUniform()) {
            return rows;
        }
        BitSet lacking = unchanged.columns(0);
        List<String> given = IntStream.range(0, rows.schema().size())
                .filter(column -> !lacking.get(column))
                .mapToObj(column -> rows.schema().field(column).name())
                .toList();
        return rows.withColumns(
                rows.schema().select(given), given.stream().map(rows::column).toList());
    }

    /** Whether there is no row, readable or not. */
    public boolean isEmpty() {
        return rows.isEmpty() && unreadable.isEmpty();
    }

    public Op op(int row) {
        return Op.ofCode(notes.column(OP).getLong(row));
    }
}
