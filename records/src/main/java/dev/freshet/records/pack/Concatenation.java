package dev.freshet.records.pack;

import dev.freshet.records.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Copies columns of one type into one, by whole stretches of their arrays where it can. */
final class Concatenation {
    private Concatenation() {}

    static Column of(List<Column> columns) {
        Type type = columns.get(0).type();
        int size = columns.stream().mapToInt(Column::size).sum();
        if (columns.stream().anyMatch(Column::mayHaveWideValues)) {
            return valueByValue(columns, type, size);
        }
        long[] nulls = nulls(columns, size);
        return type.isVariableWidth()
                ? new Column(type, size, runs(columns, size, nulls))
                : Column.ofLongs(type, longs(columns, size), nulls);
    }

    private static Column valueByValue(List<Column> columns, Type type, int size) {
        ColumnBuilder joined = new ColumnBuilder(type, size);
        for (Column column : columns) {
            for (int row = 0; row < column.size(); row++) {
                joined.put(column, row);
            }
        }
        return joined.build();
    }

    private static long @Nullable [] nulls(List<Column> columns, int size) {
        long[] nulls = null;
        int at = 0;
        for (Column column : columns) {
            for (int row = 0; column.mayHaveNulls() && row < column.size(); row++) {
                if (column.isNull(row)) {
                    nulls = nulls == null ? Bits.allocate(size) : nulls;
                    Bits.set(nulls, at + row);
                }
            }
            at += column.size();
        }
        return nulls;
    }

    private static long[] longs(List<Column> columns, int size) {
        long[] longs = new long[size];
        int at = 0;
        for (Column column : columns) {
            column.copyLongs(longs, at);
            at += column.size();
        }
        return longs;
    }

    private static Storage runs(List<Column> columns, int size, long @Nullable [] nulls) {
        int[] offsets = new int[size + 1];
        int at = 0;
        for (Column column : columns) {
            for (int row = 0; row < column.size(); row++, at++) {
                offsets[at + 1] = Math.addExact(offsets[at], column.end(row) - column.start(row));
            }
        }
        byte[] bytes = new byte[offsets[size]];
        at = 0;
        for (Column column : columns) {
            column.copyRuns(bytes, offsets[at]);
            at += column.size();
        }
        return new Storage(Storage.NO_LONGS, offsets, bytes, nulls);
    }
}
