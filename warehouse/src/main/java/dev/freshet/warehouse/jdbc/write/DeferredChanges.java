package dev.freshet.warehouse.jdbc.write;

import dev.freshet.records.Heap;
import dev.freshet.records.block.Origin;
import dev.freshet.records.block.Origins;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowCodec;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.Schema;
import dev.freshet.warehouse.Part;
import dev.freshet.warehouse.jdbc.catalog.WritableTable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Changes to one table that wait for a later turn in their commit. They are copied, so they keep no part in memory. */
final class DeferredChanges {
    /** The component of a {@link Part} that a change belongs in. */
    enum Kind {
        DELETE,
        UPSERT,
        INSERT
    }

    private record Change(Kind kind, byte[] values, Origin origin) {}

    private static final long MOST_BYTES = Heap.fit(112 << 20);
    /** The objects around a change's bytes. */
    private static final int OVERHEAD_BYTES = 192;

    private final TableSpec table;
    private final Map<ByteBuffer, Change> byKey = new LinkedHashMap<>();
    private long bytes;

    DeferredChanges(TableSpec table) {
        this.table = table;
    }

    boolean isEmpty() {
        return byKey.isEmpty();
    }

    int size() {
        return byKey.size();
    }

    boolean hasRoom() {
        return bytes < MOST_BYTES;
    }

    void hold(Kind kind, RowPack rows, Origins origins) {
        List<ByteBuffer> keys = WritableTable.encodedKeys(table, rows);
        for (int row = 0; row < rows.size(); row++) {
            ByteBuffer key = keys.get(row);
            byte[] values = RowCodec.write(rows, row, new ByteWriter()).toByteArray();
            byKey.put(key, new Change(kind, values, origins.get(rows.cause(row))));
            bytes += OVERHEAD_BYTES + key.remaining() + values.length;
        }
    }

    /** Forgets the changes to the keys of these rows, which supersede them. */
    void supersede(RowPack rows) {
        if (!isEmpty()) {
            WritableTable.encodedKeys(table, rows).forEach(byKey::remove);
        }
    }

    public Part toPart() {
        return toPart(List.copyOf(byKey.values()));
    }

    /** Hands the changes over, the latest first. */
    Part drainBackwards() {
        List<Change> changes = new ArrayList<>(byKey.values());
        Collections.reverse(changes);
        byKey.clear();
        bytes = 0;
        return toPart(changes);
    }

    private Part toPart(List<Change> changes) {
        Origins.Builder origins = new Origins.Builder();
        RowPack deletes = pack(changes, Kind.DELETE, Part.keySchema(table), origins);
        RowPack upserts = pack(changes, Kind.UPSERT, table.schema(), origins);
        RowPack inserts = pack(changes, Kind.INSERT, table.schema(), origins);
        return new Part(table.name(), deletes, upserts, inserts, origins.build());
    }

    private static RowPack pack(List<Change> changes, Kind kind, Schema schema, Origins.Builder origins) {
        PackBuilder rows = new PackBuilder(schema);
        for (Change change : changes) {
            if (change.kind() == kind) {
                RowCodec.read(new ByteReader(change.values()), rows, 0, schema.size());
                rows.endRow(false, origins.size());
                origins.add(change.origin());
            }
        }
        return rows.build();
    }
}
