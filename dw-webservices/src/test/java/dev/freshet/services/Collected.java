package dev.freshet.services;

import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import dev.freshet.warehouse.ResultSink;
import dev.freshet.warehouse.protocol.WarehouseClient;
import java.util.ArrayList;
import java.util.List;

/** A query's whole result. */
public final class Collected implements ResultSink {
    public final List<List<Object>> rows = new ArrayList<>();
    Schema schema;

    public static List<List<Object>> query(WarehouseClient client, String sql) {
        Collected result = new Collected();
        client.query(sql, result);
        return result.rows;
    }

    @Override
    public void columns(Schema columns) {
        schema = columns;
    }

    @Override
    public void rows(RowPack pack) {
        rows.addAll(Samples.rows(pack));
    }
}
