package dev.freshet.lazy.store;

import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBTableFunction;
import org.duckdb.DuckDBTableFunctionBindInfo;
import org.duckdb.DuckDBTableFunctionCallInfo;
import org.duckdb.DuckDBTableFunctionInitInfo;

/** The DuckDB table function behind every {@link VirtualTable}. Its argument is the table's number. */
final class VirtualTableFunction implements DuckDBTableFunction<VirtualTable, AtomicInteger, VirtualTable.Cursor> {
    static final String FUNCTION = "extract_files";

    private final Map<Integer, VirtualTable> open = new ConcurrentHashMap<>();
    private int opened;

    VirtualTable open(Schema schema, List<VirtualTable.Part> parts, long expectedRows) {
        int number = ++opened;
        VirtualTable virtualTable =
                new VirtualTable(schema, parts, expectedRows, FUNCTION + "(" + number + ")", () -> open.remove(number));
        open.put(number, virtualTable);
        return virtualTable;
    }

    @Override
    public VirtualTable bind(DuckDBTableFunctionBindInfo call) {
        VirtualTable virtualTable =
                Objects.requireNonNull(open.get(call.getParameter(0).getInt()), "no such feed");
        for (Field field : virtualTable.schema.fields()) {
            call.addResultColumn(field.name(), VectorColumns.carrierOf(field.type()));
        }
        call.setCardinality(virtualTable.expectedRows, false);
        return virtualTable;
    }

    @Override
    public AtomicInteger init(DuckDBTableFunctionInitInfo reading) {
        reading.setMaxThreads(Math.max(1, reading.<VirtualTable>getBindData().parts()));
        return new AtomicInteger();
    }

    @Override
    public VirtualTable.Cursor localInit(DuckDBTableFunctionInitInfo reading) {
        return reading.<VirtualTable>getBindData().new Cursor();
    }

    @Override
    public long apply(DuckDBTableFunctionCallInfo call, DuckDBDataChunkWriter chunk) throws IOException {
        return call.<VirtualTable.Cursor>getLocalInitData().fill(call.getInitData(), chunk);
    }
}
