package dev.freshet.warehouse.jdbc;

import dev.freshet.records.FreshetException;
import dev.freshet.records.Messages;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.warehouse.Claim;
import dev.freshet.warehouse.Commit;
import dev.freshet.warehouse.CommitResult;
import dev.freshet.warehouse.DatabaseSettings;
import dev.freshet.warehouse.Part;
import dev.freshet.warehouse.RejectsTable;
import dev.freshet.warehouse.ResultSink;
import dev.freshet.warehouse.Warehouse;
import dev.freshet.warehouse.WarehouseException;
import dev.freshet.warehouse.WarehouseViews;
import dev.freshet.warehouse.jdbc.catalog.PositionRow;
import dev.freshet.warehouse.jdbc.catalog.SqlFailures;
import dev.freshet.warehouse.jdbc.catalog.WarehouseCatalog;
import dev.freshet.warehouse.jdbc.dialect.JdbcTransaction;
import dev.freshet.warehouse.jdbc.dialect.WarehouseDatabase;
import dev.freshet.warehouse.jdbc.view.JdbcViews;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A warehouse in any database that has a dialect. Opening connects, so it can fail as any call can. */
public final class JdbcWarehouse implements Warehouse {
    private static final int NEWEST_REJECTS = 50;
    private static final int LONGEST_REJECT_TEXT = 500;

    private final WarehouseDatabase database;
    private final WarehouseCatalog catalog;
    private final JdbcViews views;
    private final AwaitedTables awaited;
    private final String pipeline;
    private final List<TableSpec> tables;
    private final Map<String, GroupCommitter> groups = new ConcurrentHashMap<>();
    private final boolean writable;

    private JdbcWarehouse(WarehouseDatabase database, DatabaseSettings settings, boolean writable) {
        this.database = database;
        this.pipeline = settings.pipeline();
        this.tables = settings.tables();
        this.catalog = new WarehouseCatalog(database, pipeline);
        this.views = new JdbcViews(database, catalog, settings);
        this.awaited = new AwaitedTables(database, settings);
        this.writable = writable;
    }

    /** Opens the warehouse for all of its work. No table is created until it is claimed or appended to. */
    public static Warehouse open(DatabaseSettings settings) {
        return new JdbcWarehouse(DialectRegistry.openFirst(settings), settings, true);
    }

    /** As {@link #open}, in a process that has the same database open already. */
    public static Warehouse openAgain(DatabaseSettings settings) {
        return new JdbcWarehouse(DialectRegistry.open(settings, true), settings, true);
    }

    /** Opens the warehouse for {@link #query} and {@link #rejects} alone. It creates nothing, not even a database. */
    public static Warehouse openToQuery(DatabaseSettings settings) {
        return new JdbcWarehouse(DialectRegistry.open(settings, false), settings, false);
    }

    @Override
    public Claim claim(String group, String logId, long logEnd) {
        Claim claim = writableGroup(group).claim(logId, logEnd);
        views.admit(members(group));
        return claim;
    }

    @Override
    public CommitResult commit(Commit commit, Iterable<Part> parts) {
        GroupCommitter group = writableGroup(commit.group());
        views.prepare();
        return group.commit(commit, parts);
    }

    @Override
    public boolean append(String table, String requestId, RowPack rows) {
        TableSpec spec = tables.stream()
                .filter(candidate -> candidate.open() && candidate.name().equals(table))
                .findAny()
                .orElseThrow(() -> new FreshetException(
                        FreshetException.Fault.USAGE,
                        "table " + Messages.quote(table) + " takes no rows from clients; give it `open: true`"));
        GroupCommitter group = writableGroup(spec.group());
        views.prepare();
        return group.append(spec, requestId, rows);
    }

    @Override
    public void query(String sql, ResultSink sink) {
        try {
            database.query(sql, sink);
        } catch (SQLException e) {
            if (database.classify(e) == WarehouseDatabase.Trouble.OUTAGE) {
                throw SqlFailures.of(database, e, WarehouseException.Kind.OUTAGE);
            }
            throw new FreshetException(
                    FreshetException.Fault.USAGE,
                    awaited.explain(sql, e).orElse("the query failed: " + WarehouseDatabase.reason(e)),
                    e);
        }
    }

    @Override
    public void rejects(ResultSink sink) {
        listRejects(
                "id, pipeline, step, origin, reason, row_data, position, number, rejected_at, coalesce(status, 'final') AS status",
                "NOT IN ('replayed', 'discarded') ORDER BY rejected_at, position, step, number",
                sink);
    }

    @Override
    public void newestRejects(ResultSink sink) {
        listRejects(
                "rejected_at, step, left(origin, %1$s) AS origin, left(reason, %1$s) AS reason"
                        .formatted(LONGEST_REJECT_TEXT),
                "IN ('open', 'final') ORDER BY rejected_at DESC, position DESC, number DESC LIMIT " + NEWEST_REJECTS,
                sink);
    }

    @Override
    public WarehouseViews views() {
        return views;
    }

    @Override
    public void cancelRefreshes() {
        views.cancel();
    }

    @Override
    public String description() {
        return describe(database);
    }

    static String describe(WarehouseDatabase database) {
        return database.name() + ", written by " + database.writePath();
    }

    @Override
    public void close() {
        database.close();
    }

    private GroupCommitter writableGroup(String name) {
        if (!writable) {
            throw new IllegalStateException("the warehouse was opened only to query");
        }
        return group(name);
    }

    private GroupCommitter group(String name) {
        return groups.computeIfAbsent(
                name,
                unused -> new GroupCommitter(
                        database, catalog, views.marks(), new PositionRow(database, pipeline, name), members(name)));
    }

    private List<TableSpec> members(String group) {
        return tables.stream().filter(table -> table.group().equals(group)).toList();
    }

    /** @param statusTest what the status must be, and the rest of the query */
    private void listRejects(String columns, String statusTest, ResultSink sink) {
        boolean stored;
        try (JdbcTransaction transaction = database.begin()) {
            stored = catalog.isInstalled(transaction) && database.exists(transaction, RejectsTable.TABLE.name());
            transaction.commit();
        } catch (SQLException e) {
            throw SqlFailures.of(database, e, WarehouseException.Kind.FATAL);
        }
        if (stored) {
            query(
                    "SELECT " + columns + " FROM " + RejectsTable.TABLE.name() + " WHERE pipeline = "
                            + database.sql().literal(pipeline) + " AND coalesce(status, 'final') " + statusTest,
                    sink);
        } else {
            sink.columns(RejectsTable.TABLE.schema());
        }
    }
}
