package dev.freshet.formats.values;

import dev.freshet.formats.input.FilePosition;
import dev.freshet.formats.input.RecordBatch;
import dev.freshet.formats.input.RecordScanner;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Utf8;
import java.util.Optional;
import java.util.function.ObjIntConsumer;

/** Where a file's records are, and which of their cells holds what. Each format has one. */
public interface RecordLayout {
    int ABSENT = -1;

    /** Where in the sample the first row may be. */
    FilePosition start();

    RecordScanner scanner();

    RecordSplitter splitter();

    /** A quicker way than the splitter for records that are plain, where the format has one. */
    default Optional<FieldGrid> grid() {
        return Optional.empty();
    }

    /** The cell that holds a {@link ColumnSlots slot}, or {@link #ABSENT}. */
    int cellOf(int slot);

    /** What parts fields, which hints at the decimal mark. */
    byte delimiter();

    /** Refuses a record with too many or too few cells. A delete needs only its key, so it may end early. */
    default void checkWidth(RecordCells cells, boolean mayEndEarly) {}

    /** Whether a record as a whole is text in UTF-8. */
    default boolean isText() {
        return true;
    }

    /** Whether all the cells of these records are sure to be valid UTF-8. */
    default boolean hasUtf8Cells(RecordBatch records) {
        return records.isUtf8();
    }

    /** A record as its reject shows it. */
    default String show(byte[] bytes, int from, int to) {
        return Utf8.show(bytes, from, to);
    }

    /** Hands over the cells of each well-formed row, with its index. For code that is not in a hurry. */
    default void forEachRow(RecordBatch records, ObjIntConsumer<RecordCells> action) {
        RecordSplitter splitter = splitter();
        RecordCells cells = new RecordCells();
        for (int record = 0; record < records.count(); record++) {
            if (isRow(splitter, records, record, cells)) {
                action.accept(cells, record);
            }
        }
    }

    /** Fills the cells, and tells whether the record is a well-formed row. */
    default boolean isRow(RecordSplitter splitter, RecordBatch records, int record, RecordCells cells) {
        try {
            boolean found = splitter.split(records.bytes(), records.start(record), records.end(record), cells);
            checkWidth(cells, false);
            return found;
        } catch (BadValueException malformed) {
            return false;
        }
    }
}
