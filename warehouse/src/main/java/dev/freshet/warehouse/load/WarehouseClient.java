package dev.freshet.warehouse.load;

import dev.freshet.warehouse.ResultSink;
import dev.freshet.warehouse.Views;
import dev.freshet.warehouse.Warehouse;

/** What a running pipeline asks of its warehouse, whether that is open in this process or behind table services. */
public interface WarehouseClient extends LoadTarget, Views {
    /** As {@link Warehouse#query}. */
    void query(String sql, ResultSink sink);

    /** As {@link Warehouse#rejects}. */
    void rejects(ResultSink sink);

    /** As {@link Warehouse#newestRejects}. */
    void newestRejects(ResultSink sink);
}
