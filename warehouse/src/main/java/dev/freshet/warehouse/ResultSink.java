package dev.freshet.warehouse;

import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;

/** Takes a query's result as it is read, on the thread that asked for it. */
public interface ResultSink {
    /** Called once, before any rows. */
    void columns(Schema schema);

    /** Called for each run of rows, in order. */
    void rows(RowPack rows);
}
