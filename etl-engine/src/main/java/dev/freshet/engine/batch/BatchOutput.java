package dev.freshet.engine.batch;

import dev.freshet.records.pack.RowPack;

/** Where an offline run leaves its results. Calls for different tables may come at once, from different threads. */
public interface BatchOutput {
    /** Rows that the table ends up with. All are additions. */
    void add(String table, RowPack rows);

    /** Rows of {@link BatchRunner#REJECTS}. */
    void reject(RowPack rejects);
}
