package dev.freshet.connectors.mysql.rows;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.freshet.connectors.mysql.schema.SourceTable;
import dev.freshet.connectors.mysql.schema.TableColumn;
import dev.freshet.records.bytes.ByteReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.ToIntFunction;

/** Reads the rows that follow a table map which the {@code LayoutTracker} has checked. */
public final class RowDecoder {
    /** The {@code ROW END} of a current row is the last moment that a {@code TIMESTAMP} can hold in that release. */
    private static final Set<String> ENDS_OF_TIME = Set.of("2038-01-19 03:14:07.999999", "2106-02-07 06:28:15.999999");

    private final TableMap map;
    private final List<TableColumn> columns;
    private final int[] places;
    private final int rowEndPlace;
    private final RowImage before;
    private final RowImage after;

    /** A column with a negative ordinal is NULL in every row. */
    public RowDecoder(SourceTable table, TableMap map, ToIntFunction<String> ordinalOf) {
        this.map = map;
        this.columns = new ArrayList<>(table.columns());
        this.places = new int[map.width()];
        Arrays.fill(places, -1);
        for (int place = 0; place < columns.size(); place++) {
            int ordinal = ordinalOf.applyAsInt(columns.get(place).name());
            if (ordinal >= 0) {
                places[ordinal] = place;
            }
        }
        int rowEnd = table.rowEnd()
                .map(column -> column.name().isEmpty() ? map.lastTimestamp() : ordinalOf.applyAsInt(column.name()))
                .orElse(-1);
        if (rowEnd >= 0 && places[rowEnd] < 0) {
            places[rowEnd] = columns.size();
            columns.add(table.rowEnd().orElseThrow());
        }
        this.rowEndPlace = rowEnd < 0 ? -1 : places[rowEnd];
        this.before = new RowImage(columns.size());
        this.after = new RowImage(columns.size());
    }

    public TableMap map() {
        return map;
    }

    /** The first image of an update. It is good until the next call. */
    public RowImage readBefore(ByteReader in) {
        map.readRow(in, places, columns, before);
        return before;
    }

    /** Any other image. It is good until the next call. */
    public RowImage read(ByteReader in) {
        map.readRow(in, places, columns, after);
        return after;
    }

    /** A system-versioned table logs its history among its rows, and a delete as the update that ends a row's time. */
    public boolean isHistory(RowImage row) {
        return rowEndPlace >= 0 && !ENDS_OF_TIME.contains(new String(row.value(rowEndPlace), US_ASCII));
    }
}
