package dev.freshet.formats.output;

import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import java.io.IOException;
import java.io.OutputStream;

/** Writes the rows of one result. It does not close its stream. */
public interface ResultWriter extends AutoCloseable {
    /** Columns aligned for a terminal. It holds back the first rows to measure them. */
    static ResultWriter table(Schema schema, OutputStream out) {
        return new TextTableWriter(schema, out);
    }

    /** CSV with a header, which Freshet reads back exactly: NULL is an empty field, the empty string a quoted one. */
    static ResultWriter csv(Schema schema, OutputStream out) {
        return new CsvWriter(schema, out, false);
    }

    /** CSV for people: an apostrophe goes before text that a spreadsheet would run as a formula. */
    static ResultWriter spreadsheetCsv(Schema schema, OutputStream out) {
        return new CsvWriter(schema, out, true);
    }

    /** An array of objects, one on each line. */
    static ResultWriter json(OutputStream out) {
        return new JsonWriter(out);
    }

    void write(RowPack rows) throws IOException;

    /** Writes what is left, and flushes the stream. */
    void finish() throws IOException;

    /** Deletes its temporary files, if it has any. */
    @Override
    default void close() {}
}
