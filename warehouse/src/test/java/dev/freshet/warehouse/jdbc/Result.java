package dev.freshet.warehouse.jdbc;

import static java.util.stream.Collectors.joining;

import dev.freshet.records.pack.RowPack;
import dev.freshet.records.pack.TextFormatter;
import dev.freshet.records.type.Schema;
import dev.freshet.warehouse.ResultSink;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A query's whole result. */
final class Result implements ResultSink {
    final List<RowPack> packs = new ArrayList<>();
    Schema schema;

    static List<String> lines(RowPack pack) {
        return IntStream.range(0, pack.size())
                .mapToObj(row -> pack.columns().stream()
                        .map(column -> column.isNull(row) ? "<null>" : TextFormatter.format(column, row))
                        .collect(joining("|")))
                .toList();
    }

    List<String> lines() {
        return packs.stream().flatMap(pack -> lines(pack).stream()).toList();
    }

    List<Object> column(String name) {
        return packs.stream()
                .flatMap(pack -> IntStream.range(0, pack.size()).mapToObj(pack.column(name)::get))
                .toList();
    }

    @Override
    public void columns(Schema columns) {
        schema = columns;
    }

    @Override
    public void rows(RowPack rows) {
        packs.add(rows);
    }
}
