package dev.freshet.warehouse.protocol;

import dev.freshet.warehouse.ResultSink;
import dev.freshet.warehouse.Warehouse;
import dev.freshet.warehouse.WarehouseViews;

/** What a running pipeline asks of its warehouse, whether that is open in this process or behind table services. */
public interface WarehouseClient extends LoadTarget, WarehouseViews {
    /** As {@link Warehouse#query}. */
    void query(String sql, ResultSink sink);

    /** As {@link Warehouse#rejects}. */
    void rejects(ResultSink sink);

    /** As {@link Warehouse#newestRejects}. */
    void newestRejects(ResultSink sink);
}
