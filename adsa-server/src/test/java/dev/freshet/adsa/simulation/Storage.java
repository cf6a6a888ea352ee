package dev.freshet.adsa.simulation;

import dev.freshet.adsa.runtime.CheckpointShelf;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.Schema;
import dev.freshet.warehouse.ResultSink;
import dev.freshet.warehouse.Warehouse;
import dev.freshet.warehouse.jdbc.JdbcWarehouse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Where a run keeps its tables and its checkpoints. */
record Storage(Warehouse warehouse, Function<TableSpec, List<List<Object>>> tables, CheckpointShelf shelf)
        implements AutoCloseable {
    enum Kind {
        /** Models in the heap, which are quick. */
        MODELLED(2_000),
        /** DuckDB under the product's own commit logic, and RocksDB under its checkpoints. */
        REAL(600);

        final int troubledSteps;

        Kind(int troubledSteps) {
            this.troubledSteps = troubledSteps;
        }
    }

    static Storage open(Kind kind, Scenario scenario, Path folder) {
        if (kind == Kind.MODELLED) {
            ModelWarehouse model = new ModelWarehouse(scenario.plan.tableSpecs());
            return new Storage(model, model::rows, new HeapShelf());
        }
        Warehouse duckDb = JdbcWarehouse.open(scenario.warehouse(folder));
        return new Storage(duckDb, table -> read(duckDb, table), new RocksShelf(folder.resolve("state")));
    }

    @Override
    public void close() {
        shelf.abandon();
        warehouse.close();
    }

    private static List<List<Object>> read(Warehouse warehouse, TableSpec table) {
        List<List<Object>> rows = new ArrayList<>();
        warehouse.query("SELECT * FROM " + table.name(), new ResultSink() {
            @Override
            public void columns(Schema schema) {}

            @Override
            public void rows(RowPack pack) {
                rows.addAll(ModelWarehouse.plain(pack));
            }
        });
        return rows;
    }
}
