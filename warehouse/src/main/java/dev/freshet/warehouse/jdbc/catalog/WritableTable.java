package dev.freshet.warehouse.jdbc.catalog;

import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowCodec;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.warehouse.Part;
import dev.freshet.warehouse.WarehouseException;
import dev.freshet.warehouse.jdbc.dialect.DialectWriter;
import dev.freshet.warehouse.jdbc.dialect.JdbcTransaction;
import dev.freshet.warehouse.jdbc.dialect.StoredTable;
import dev.freshet.warehouse.jdbc.dialect.WarehouseDatabase;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A table that was inspected and found fit to write. */
public record WritableTable(StoredTable stored, DialectWriter writer, boolean refersToItself) {
    /** Fails with the kind {@code unfit} if the table is missing or incompatible. */
    public static WritableTable inspect(
            WarehouseDatabase database, JdbcTransaction transaction, TableSpec table, WarehouseException.Kind unfit)
            throws SQLException {
        if (!database.exists(transaction, table.name())) {
            throw new WarehouseException(unfit, SqlFailures.nameOf(table) + " is gone; restore it, or rename it back");
        }
        StoredTable stored = database.inspect(transaction, table);
        List<String> objections = stored.objections();
        if (!objections.isEmpty()) {
            String more = objections.size() > 1
                    ? " (\"freshet validate --connect\" lists " + (objections.size() - 1) + " more)"
                    : "";
            throw new WarehouseException(unfit, misfit(table, objections.get(0)) + more);
        }
        boolean refersToItself = stored.hasDependants()
                && database.alterations().parents(transaction, table.name()).stream()
                        .anyMatch(table.name()::equalsIgnoreCase);
        return new WritableTable(stored, database.writer(transaction, stored), refersToItself);
    }

    public static String misfit(TableSpec table, String objection) {
        return SqlFailures.nameOf(table) + " does not fit the pipeline: " + objection;
    }

    public TableSpec spec() {
        return stored.spec();
    }

    /** Whether a key that the pipeline has not put in the table can be there all the same. */
    public boolean mayHoldOtherKeys() {
        TableSpec spec = spec();
        return spec.writes() != TableSpec.Writes.APPENDS
                && (spec.open()
                        || spec.existing() == TableSpec.Existing.APPEND
                        || !stored.foldingKeyColumns().isEmpty());
    }

    public RowPack keysOf(RowPack rows) {
        return rows.withColumns(
                Part.keySchema(spec()), spec().key().stream().map(rows::column).toList());
    }

    /** Each row's key as bytes that can be compared. The pack may hold whole rows, or only keys. */
    public static List<ByteBuffer> encodedKeys(TableSpec table, RowPack rows) {
        Column[] columns = rows.columns(rows.schema().indexesOf(table.key()));
        ByteWriter key = new ByteWriter();
        return IntStream.range(0, rows.size())
                .mapToObj(row -> ByteBuffer.wrap(
                        RowCodec.write(columns, row, key.clear()).toByteArray()))
                .toList();
    }

    /** The last row for each key. */
    public RowPack latestOf(RowPack rows) {
        List<ByteBuffer> keys = encodedKeys(spec(), rows);
        Map<ByteBuffer, Integer> latest = new HashMap<>();
        for (int row = 0; row < rows.size(); row++) {
            latest.put(keys.get(row), row);
        }
        return rows.select(
                latest.values().stream().mapToInt(Integer::intValue).sorted().toArray());
    }
}
