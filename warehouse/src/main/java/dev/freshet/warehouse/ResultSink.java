package dev.freshet.warehouse;

import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import java.util.function.Consumer;

/** Takes a query's result as it is read, on the thread that asked for it. */
public interface ResultSink {
    /** A sink that needs only the rows. */
    static ResultSink ofRows(Consumer<RowPack> sink) {
        return new ResultSink() {
            @Override
            public void columns(Schema schema) {}

            @Override
            public void rows(RowPack rows) {
                sink.accept(rows);
            }
        };
    }

    /** Called once, before any rows. */
    void columns(Schema schema);

    /** Called for each run of rows, in order. */
    void rows(RowPack rows);
}
