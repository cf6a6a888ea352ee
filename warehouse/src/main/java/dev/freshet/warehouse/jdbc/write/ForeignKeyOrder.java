package dev.freshet.warehouse.jdbc.write;

import static java.util.Objects.requireNonNull;

import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.warehouse.Part;
import dev.freshet.warehouse.jdbc.dialect.JdbcTransaction;
import dev.freshet.warehouse.jdbc.dialect.WarehouseDatabase;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;

/**
 * Writes a commit's parts in an order that the foreign keys among its tables allow: new and changed rows from parents
 * to children, and then the parents' deletes the other way.
 */
public final class ForeignKeyOrder {
    private final Map<String, TableSpec> tables = new HashMap<>();
    private final Map<String, Integer> depths = new HashMap<>();
    private final Set<String> deletingLast = new HashSet<>();

    public ForeignKeyOrder(WarehouseDatabase database, JdbcTransaction transaction, List<TableSpec> tables)
            throws SQLException {
        tables.forEach(table -> this.tables.put(table.name(), table));
        Map<TableSpec, List<TableSpec>> references = new LinkedHashMap<>();
        for (TableSpec table : tables) {
            List<String> names = database.alterations().parents(transaction, table.name());
            tables.stream()
                    .map(TableSpec::name)
                    .filter(name ->
                            database.seesRemovedReferences() && names.stream().anyMatch(name::equalsIgnoreCase))
                    .forEach(deletingLast::add);
            references.put(
                    table,
                    tables.stream()
                            .filter(other ->
                                    !other.equals(table) && names.stream().anyMatch(other.name()::equalsIgnoreCase))
                            .toList());
        }
        // As many rounds as there are tables settle every chain, and end a cycle.
        for (int round = 0; round < tables.size(); round++) {
            references.forEach((child, referenced) ->
                    referenced.forEach(parent -> depths.merge(child.name(), depth(parent.name()) + 1, Math::max)));
        }
    }

    /** Takes a commit's parts in their turns. */
    public interface Writing {
        public void write(Part part) throws SQLException;

        /** Comes after a table's last new or changed row, before those of its children, and again after its deletes. */
        void settle(String table, Supplier<Part> laterDeletes) throws SQLException;
    }

    /** A table's own parts stay in their order. */
    public void write(Iterable<Part> parts, Writing writing) throws SQLException {
        Map<String, DeferredChanges> waiting = new HashMap<>();
        Set<Integer> levels = new TreeSet<>(depths.values());
        levels.add(0);
        for (int level : levels) {
            Map<String, DeferredChanges> written = new LinkedHashMap<>();
            for (Part part : parts) {
                if (depth(part.table()) == level) {
                    TableSpec table = tables.get(part.table());
                    if (table == null) {
                        writing.write(part);
                    } else {
                        DeferredChanges deletes =
                                written.computeIfAbsent(table.name(), name -> new DeferredChanges(table));
                        writing.write(deletingLast.contains(table.name()) ? withhold(table, part, deletes) : part);
                    }
                }
            }
            for (Map.Entry<String, DeferredChanges> table : written.entrySet()) {
                writing.settle(table.getKey(), table.getValue()::toPart);
            }
            waiting.putAll(written);
        }
        for (String parent : deletingLast.stream()
                .sorted(Comparator.comparing((String table) -> -depth(table)).thenComparing(table -> table))
                .toList()) {
            DeferredChanges deletes = waiting.get(parent);
            if (deletes != null) {
                writing.write(deletes.toPart());
                writing.settle(parent, new DeferredChanges(requireNonNull(tables.get(parent)))::toPart);
            }
        }
    }

    private int depth(String table) {
        return depths.getOrDefault(table, 0);
    }

    /**
     * A key that returns while its delete waits is still in the table, so its row is an update. Deletes that find no
     * room to wait go ahead of their children's.
     */
    private static Part withhold(TableSpec table, Part part, DeferredChanges waiting) {
        RowPack deletes = part.deletes();
        if (waiting.hasRoom()) {
            waiting.hold(DeferredChanges.Kind.DELETE, deletes, part.origins());
            deletes = deletes.slice(0, 0);
        }
        if (waiting.isEmpty()) {
            return part;
        }
        PackBuilder rows = new PackBuilder(table.schema());
        for (RowPack pack : List.of(part.upserts(), part.inserts())) {
            waiting.supersede(pack);
            for (int row = 0; row < pack.size(); row++) {
                rows.putRow(pack, row);
            }
        }
        return new Part(part.table(), deletes, rows.build(), RowPack.empty(table.schema()), part.origins());
    }
}
