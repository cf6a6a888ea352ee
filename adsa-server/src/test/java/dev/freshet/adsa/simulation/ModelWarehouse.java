package dev.freshet.adsa.simulation;

import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.warehouse.Claim;
import dev.freshet.warehouse.Commit;
import dev.freshet.warehouse.CommitResult;
import dev.freshet.warehouse.Part;
import dev.freshet.warehouse.RejectsTable;
import dev.freshet.warehouse.WarehouseException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A model of the position row and of tables. It enforces no keys, so a row that is written twice is there twice. */
final class ModelWarehouse extends WritesOnly {
    private final Map<String, TableSpec> specs = new HashMap<>();
    private final Map<String, Map<List<Object>, List<List<Object>>>> rowsByKey = new HashMap<>();
    private final Map<String, Claim> positions = new HashMap<>();

    ModelWarehouse(List<TableSpec> tables) {
        tables.forEach(table -> specs.put(table.name(), table));
        specs.put(RejectsTable.TABLE.name(), RejectsTable.TABLE);
        specs.keySet().forEach(table -> rowsByKey.put(table, new LinkedHashMap<>()));
    }

    /** A pack's rows, with every number as a long. */
    static List<List<Object>> plain(RowPack pack) {
        return IntStream.range(0, pack.size())
                .mapToObj(row ->
                        pack.values(row).stream().map(ModelWarehouse::plain).toList())
                .toList();
    }

    /** Long notes are compared after every commit, which is quick only if equal ones are one object. */
    private static Object plain(Object value) {
        if (value instanceof String text) {
            return text.intern();
        }
        return value instanceof Number number ? number.longValue() : value;
    }

    List<List<Object>> rows(TableSpec table) {
        return rowsByKey.get(table.name()).values().stream()
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public Claim claim(String group, String logId, long logEnd) {
        Claim last = positions.getOrDefault(group, new Claim(0, Claim.START, 0));
        positions.put(group, new Claim(last.fence() + 1, last.position(), last.stagedMicros()));
        return positions.get(group);
    }

    @Override
    public CommitResult commit(Commit commit, Iterable<Part> parts) {
        Claim stored = positions.get(commit.group());
        if (stored.fence() != commit.fence()) {
            throw new WarehouseException(WarehouseException.Kind.FATAL, "taken over by another staging area");
        } else if (stored.position() == commit.from()) {
            List<Part> whole = new ArrayList<>();
            parts.forEach(whole::add);
            whole.forEach(this::write);
            positions.put(commit.group(), new Claim(commit.fence(), commit.to(), commit.stagedMicros()));
        } else if (stored.position() != commit.to()) {
            throw new WarehouseException(WarehouseException.Kind.FATAL, commit + " does not follow " + stored);
        }
        return CommitResult.NOTHING_REFUSED;
    }

    private void write(Part part) {
        TableSpec spec = specs.get(part.table());
        Map<List<Object>, List<List<Object>>> table = rowsByKey.get(part.table());
        plain(part.deletes()).forEach(table::remove);
        for (List<Object> row : plain(part.upserts())) {
            table.put(key(spec, row), new ArrayList<>(List.of(row)));
        }
        for (List<Object> row : plain(part.inserts())) {
            table.computeIfAbsent(key(spec, row), absent -> new ArrayList<>()).add(row);
        }
    }

    private static List<Object> key(TableSpec table, List<Object> row) {
        return Arrays.stream(table.schema().indexesOf(table.key()))
                .mapToObj(row::get)
                .toList();
    }
}
