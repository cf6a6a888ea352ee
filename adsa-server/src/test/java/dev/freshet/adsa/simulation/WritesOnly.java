package dev.freshet.adsa.simulation;

import dev.freshet.records.pack.RowPack;
import dev.freshet.warehouse.ResultSink;
import dev.freshet.warehouse.Warehouse;
import dev.freshet.warehouse.WarehouseViews;

/** A warehouse as far as a loader uses one. */
abstract class WritesOnly implements Warehouse {
    @Override
    public final boolean append(String table, String requestId, RowPack rows) {
        throw new UnsupportedOperationException();
    }

    @Override
    public final void query(String sql, ResultSink sink) {
        throw new UnsupportedOperationException();
    }

    @Override
    public final void rejects(ResultSink sink) {
        throw new UnsupportedOperationException();
    }

    @Override
    public final void newestRejects(ResultSink sink) {
        throw new UnsupportedOperationException();
    }

    @Override
    public WarehouseViews views() {
        throw new UnsupportedOperationException();
    }

    @Override
    public final String description() {
        return "simulated";
    }

    @Override
    public final void close() {}
}
