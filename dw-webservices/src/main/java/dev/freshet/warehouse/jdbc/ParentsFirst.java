package dev.freshet.warehouse.jdbc;

import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowCodec;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.warehouse.Part;
import dev.freshet.warehouse.jdbc.dialect.Database;
import dev.freshet.warehouse.jdbc.dialect.Transaction;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Writes a commit's parts in an order that the foreign keys among its tables allow: new and changed rows from parents
 * to children, and then the parents' deletes the other way.
 */
final class ParentsFirst {
    /** More deletes than this do not wait in memory, and go ahead of their children's. */
    private static final int MOST_WAITING_KEYS = 500_000;

    private final Map<String, Integer> depths = new HashMap<>();
    private final Map<String, TableSpec> parents = new HashMap<>();

    ParentsFirst(Database database, Transaction transaction, List<TableSpec> tables) throws SQLException {
        Map<TableSpec, List<TableSpec>> references = new LinkedHashMap<>();
        for (TableSpec table : tables) {
            List<String> names =
                    tables.size() == 1 ? List.of() : database.alterations().parents(transaction, table.name());
            references.put(
                    table,
                    tables.stream()
                            .filter(other ->
                                    !other.equals(table) && names.stream().anyMatch(other.name()::equalsIgnoreCase))
                            .toList());
        }
        // As many rounds as there are tables settle every chain, and end a cycle.
        for (int round = 0; round < tables.size(); round++) {
            references.forEach((child, referenced) -> referenced.forEach(parent -> {
                parents.put(parent.name(), parent);
                depths.merge(child.name(), depth(parent.name()) + 1, Math::max);
            }));
        }
    }

    /** Writes one part. */
    interface Writing {
        void write(Part part) throws SQLException;
    }

    /** A table's own parts stay in their order. */
    void write(Iterable<Part> parts, Writing writing) throws SQLException {
        Map<String, Map<ByteBuffer, byte[]>> waiting = new HashMap<>();
        Set<Integer> levels = new TreeSet<>(depths.values());
        levels.add(0);
        for (int level : levels) {
            for (Part part : parts) {
                TableSpec parent = parents.get(part.table());
                if (depth(part.table()) == level) {
                    writing.write(
                            parent == null
                                    ? part
                                    : withhold(
                                            parent,
                                            part,
                                            waiting.computeIfAbsent(part.table(), name -> new LinkedHashMap<>())));
                }
            }
        }
        for (TableSpec parent : parents.values().stream()
                .sorted(Comparator.comparing((TableSpec table) -> -depth(table.name()))
                        .thenComparing(TableSpec::name))
                .toList()) {
            PackBuilder keys = new PackBuilder(Part.keySchema(parent));
            for (byte[] key : waiting.getOrDefault(parent.name(), Map.of()).values()) {
                RowCodec.read(new ByteReader(key), keys, 0, keys.schema().size());
                keys.endRow();
            }
            writing.write(Part.ofDeletes(parent, keys.build()));
        }
    }

    private int depth(String table) {
        return depths.getOrDefault(table, 0);
    }

    /** A key that returns while its delete waits is still in the table, so its row is an update. */
    private static Part withhold(TableSpec table, Part part, Map<ByteBuffer, byte[]> waiting) {
        boolean waits = waiting.size() + part.deletes().size() <= MOST_WAITING_KEYS;
        for (int row = 0; waits && row < part.deletes().size(); row++) {
            byte[] key = RowCodec.write(part.deletes(), row, new ByteWriter()).toByteArray();
            waiting.put(ByteBuffer.wrap(key), key);
        }
        RowPack deletes = waits ? part.deletes().slice(0, 0) : part.deletes();
        if (waiting.isEmpty()) {
            return part;
        }
        PackBuilder rows = new PackBuilder(table.schema());
        for (RowPack pack : List.of(part.upserts(), part.inserts())) {
            Column[] keys = pack.columns(table.schema().indexesOf(table.key()));
            for (int row = 0; row < pack.size(); row++) {
                waiting.remove(ByteBuffer.wrap(
                        RowCodec.write(keys, row, new ByteWriter()).toByteArray()));
                rows.putRow(pack, row);
            }
        }
        return new Part(part.table(), deletes, rows.build(), RowPack.empty(table.schema()));
    }
}
