package dev.freshet.formats.values;

import dev.freshet.records.type.BadValueException;

/** Splits records into cells. Each belongs to one thread. */
public interface RecordSplitter {
    /**
     * Fills the cells from one record, and returns false if it holds no row.
     *
     * @throws BadValueException if the record is malformed
     */
    boolean split(byte[] bytes, int from, int to, RecordCells cells);
}
