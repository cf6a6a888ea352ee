package dev.freshet.warehouse.jdbc.view;

import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.pack.TextFormatter;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.spec.ViewSpec;
import dev.freshet.records.type.Times;
import dev.freshet.warehouse.Part;
import dev.freshet.warehouse.jdbc.catalog.OwnTable;
import dev.freshet.warehouse.jdbc.catalog.WarehouseCatalog;
import dev.freshet.warehouse.jdbc.catalog.WritableTable;
import dev.freshet.warehouse.jdbc.dialect.JdbcTransaction;
import dev.freshet.warehouse.jdbc.dialect.WarehouseDatabase;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Which partitions have changed, in each table and view that a partitioned view reads. A mark is written by the
 * transaction that makes the change, so no crash can part the two.
 *
 * <p>Each change gives its table the next version, and a mark holds the last version that touched its partition. A view
 * remembers the versions that it has seen, and so never writes to a row that a commit needs.
 */
public final class ChangeMarks {
    static final TableSpec TABLE = WarehouseCatalog.own(
            "freshet_changes",
            4,
            "pipeline: varchar(64) not null",
            "table_name: varchar(64) not null",
            "scope: varchar(32) not null",
            "mark: varchar(" + PartitionSet.LONGEST_MARK + ") not null",
            "version: bigint not null");

    /** The scopes of the marks that say that something has changed, and that anything may have. */
    private static final String SOME = "some";

    private static final String ALL = "all";
    private static final String OF_TABLE = " FROM freshet_changes WHERE pipeline = ? AND table_name = ?";

    /** The partitions of a view that are out of date, and the versions of its inputs at which they were so. */
    record Changes(PartitionSet partitions, List<Long> versions) {}

    private record Mark(String scope, String mark, long version) {}

    private final WarehouseDatabase database;
    private final String pipeline;
    private final OwnTable marks;

    /** By each table that a partitioned view reads, the ways in which it is partitioned, by scope. */
    private final Map<String, Map<String, ViewSpec.Partitioning>> watched = new HashMap<>();

    ChangeMarks(WarehouseDatabase database, String pipeline, List<ViewSpec> views) {
        this.database = database;
        this.pipeline = pipeline;
        this.marks = new OwnTable(database, TABLE);
        for (ViewSpec view : views) {
            view.partitioning().ifPresent(by -> {
                view.inputs().forEach(input -> watched.computeIfAbsent(input, name -> new TreeMap<>()));
                watched.computeIfAbsent(by.input(), name -> new TreeMap<>()).put(scope(by), by);
            });
        }
    }

    boolean watches(String table) {
        return watched.containsKey(table);
    }

    boolean areMissing(JdbcTransaction transaction) throws SQLException {
        return !watched.isEmpty() && !database.exists(transaction, TABLE.name());
    }

    void install() throws SQLException {
        if (!watched.isEmpty()) {
            marks.install();
        }
    }

    /** Marks the partitions that a part's rows leave and those that they enter. Call it before the part is written. */
    public void note(JdbcTransaction transaction, WritableTable target, Part part) throws SQLException {
        Map<String, ViewSpec.Partitioning> ways = watched.get(part.table());
        if (ways == null) {
            return;
        }
        Map<String, PartitionSet> changed = new TreeMap<>();
        for (ViewSpec.Partitioning by : ways.values()) {
            PartitionSet partitions = new PartitionSet();
            addValues(part.upserts(), by, partitions);
            addValues(part.inserts(), by, partitions);
            addStoredValues(transaction, target, part, by, partitions);
            changed.put(scope(by), partitions);
        }
        write(transaction, part.table(), changed);
    }

    /** Marks the partitions of a view that were recomputed. */
    public void note(JdbcTransaction transaction, ViewSpec view, PartitionSet partitions) throws SQLException {
        if (watches(view.name())) {
            String column =
                    view.partitioning().map(ViewSpec.Partitioning::column).orElse("");
            write(transaction, view.name(), Map.of(PartitionSet.scope(column, false), partitions));
        }
    }

    void noteAll(JdbcTransaction transaction, String table) throws SQLException {
        write(transaction, table, Map.of(ALL, PartitionSet.all()));
    }

    /** The versions at which a view's inputs stand. */
    List<Long> versions(JdbcTransaction transaction, ViewSpec view) throws SQLException {
        List<Long> versions = new ArrayList<>();
        for (String input : view.inputs()) {
            versions.add(version(transaction, input));
        }
        return versions;
    }

    /** What has changed since a view saw these versions of its inputs. */
    Changes since(JdbcTransaction transaction, ViewSpec view, List<Long> seen) throws SQLException {
        ViewSpec.Partitioning by = view.partitioning().orElseThrow();
        PartitionSet partitions = new PartitionSet();
        List<Long> versions = new ArrayList<>(seen);
        for (int i = 0; i < seen.size(); i++) {
            String input = view.inputs().get(i);
            // One statement, so that the marks are those of the version that comes with them.
            for (Mark mark : transaction.list(
                    "SELECT scope, mark, version" + OF_TABLE + " AND scope IN (?, ?, ?) AND version > ?",
                    row -> new Mark(row.getString(1), row.getString(2), row.getLong(3)),
                    pipeline,
                    input,
                    SOME,
                    ALL,
                    input.equals(by.input()) ? scope(by) : ALL,
                    seen.get(i))) {
                versions.set(i, Math.max(versions.get(i), mark.version()));
                if (mark.scope().equals(ALL) || !input.equals(by.input())) {
                    partitions.addAll();
                } else if (!mark.scope().equals(SOME)) {
                    partitions.addMark(mark.mark());
                }
            }
        }
        return new Changes(partitions, versions);
    }

    private void write(JdbcTransaction transaction, String table, Map<String, PartitionSet> changed)
            throws SQLException {
        long version = version(transaction, table) + 1;
        PackBuilder rows = new PackBuilder(TABLE.schema()).add(pipeline, table, SOME, "", version);
        if (changed.values().stream().anyMatch(PartitionSet::isAll)) {
            // This mark says all that the earlier ones did.
            transaction.update("DELETE" + OF_TABLE + " AND scope NOT IN (?, ?)", pipeline, table, SOME, ALL);
            rows.add(pipeline, table, ALL, "", version);
        } else {
            changed.forEach((scope, partitions) ->
                    partitions.marks().forEach(mark -> rows.add(pipeline, table, scope, mark, version)));
        }
        marks.merge(transaction, rows.build());
    }

    private long version(JdbcTransaction transaction, String table) throws SQLException {
        return transaction
                .first("SELECT version" + OF_TABLE + " AND scope = ?", row -> row.getLong(1), pipeline, table, SOME)
                .orElse(0L);
    }

    /** A part holds only keys and new rows, so the table is asked where the old ones lie. */
    private void addStoredValues(
            JdbcTransaction transaction,
            WritableTable target,
            Part part,
            ViewSpec.Partitioning by,
            PartitionSet partitions)
            throws SQLException {
        String column = database.quote(by.inputColumn());
        String text = database.sql().asText(by.byDay() ? "CAST(" + column + " AS DATE)" : column);
        RowPack perhapsStored =
                target.mayHoldOtherKeys() ? part.inserts() : part.inserts().slice(0, 0);
        for (RowPack keys : List.of(part.deletes(), target.keysOf(part.upserts()), target.keysOf(perhapsStored))) {
            if (!keys.isEmpty() && !partitions.isAll()) {
                target.writer().select(transaction, text, keys, value -> partitions.add(value, by.type()));
            }
        }
    }

    private static void addValues(RowPack rows, ViewSpec.Partitioning by, PartitionSet partitions) {
        Column column = rows.column(by.inputColumn());
        for (int row = 0; row < rows.size() && !partitions.isAll(); row++) {
            if (column.isNull(row)) {
                partitions.add(null, by.type());
            } else if (by.byDay()) {
                long day = Math.floorDiv(column.getLong(row), Times.MICROS_PER_DAY);
                partitions.add(LocalDate.ofEpochDay(day).toString(), by.type());
            } else {
                partitions.add(TextFormatter.format(column, row), by.type());
            }
        }
    }

    private static String scope(ViewSpec.Partitioning by) {
        return PartitionSet.scope(by.inputColumn(), by.byDay());
    }
}
