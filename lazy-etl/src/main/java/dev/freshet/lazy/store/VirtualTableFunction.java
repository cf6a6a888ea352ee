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

/** The table function behind every {@link VirtualTable}. Its argument is the feed's number. */
final class VirtualTableFunction implements DuckDBTableFunction<VirtualTable, AtomicInteger, VirtualTable.Cursor> {
    static final String FUNCTION = "extract_files";

    private final Map<Integer, VirtualTable> open = new ConcurrentHashMap<>();
    private int opened;

    VirtualTable open(Schema schema, List<VirtualTable.Part> parts, long expectedRows) {
        int number = ++opened;
        VirtualTable feed =
                new VirtualTable(schema, parts, expectedRows, FUNCTION + "(" + number + ")", () -> open.remove(number));
        open.put(number, feed);
        return feed;
    }

    @Override
    public VirtualTable bind(DuckDBTableFunctionBindInfo call) {
        VirtualTable feed = Objects.requireNonNull(open.get(call.getParameter(0).getInt()), "no such feed");
        for (Field field : feed.schema.fields()) {
            call.addResultColumn(field.name(), VectorColumns.carrierOf(field.type()));
        }
        call.setCardinality(feed.expectedRows, false);
        return feed;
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
