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

/** The table function behind every {@link Feed}. Its argument is the feed's number. */
final class Feeds implements DuckDBTableFunction<Feed, AtomicInteger, Feed.Cursor> {
    static final String FUNCTION = "extract_files";

    private final Map<Integer, Feed> open = new ConcurrentHashMap<>();
    private int opened;

    Feed open(Schema schema, List<Feed.Part> parts, long expectedRows) {
        int number = ++opened;
        Feed feed = new Feed(schema, parts, expectedRows, FUNCTION + "(" + number + ")", () -> open.remove(number));
        open.put(number, feed);
        return feed;
    }

    @Override
    public Feed bind(DuckDBTableFunctionBindInfo call) {
        Feed feed = Objects.requireNonNull(open.get(call.getParameter(0).getInt()), "no such feed");
        for (Field field : feed.schema.fields()) {
            call.addResultColumn(field.name(), Vectors.carrierOf(field.type()));
        }
        call.setCardinality(feed.expectedRows, false);
        return feed;
    }

    @Override
    public AtomicInteger init(DuckDBTableFunctionInitInfo reading) {
        reading.setMaxThreads(Math.max(1, reading.<Feed>getBindData().parts()));
        return new AtomicInteger();
    }

    @Override
    public Feed.Cursor localInit(DuckDBTableFunctionInitInfo reading) {
        return reading.<Feed>getBindData().new Cursor();
    }

    @Override
    public long apply(DuckDBTableFunctionCallInfo call, DuckDBDataChunkWriter chunk) throws IOException {
        return call.<Feed.Cursor>getLocalInitData().fill(call.getInitData(), chunk);
    }
}
