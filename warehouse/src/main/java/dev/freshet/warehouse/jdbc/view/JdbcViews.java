package dev.freshet.warehouse.jdbc.view;

import dev.freshet.records.Messages;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.spec.ViewSpec;
import dev.freshet.warehouse.DatabaseSettings;
import dev.freshet.warehouse.Freshness;
import dev.freshet.warehouse.RefreshRequest;
import dev.freshet.warehouse.WarehouseException;
import dev.freshet.warehouse.WarehouseViews;
import dev.freshet.warehouse.jdbc.catalog.SqlFailures;
import dev.freshet.warehouse.jdbc.catalog.WarehouseCatalog;
import dev.freshet.warehouse.jdbc.dialect.JdbcTransaction;
import dev.freshet.warehouse.jdbc.dialect.WarehouseDatabase;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** One pipeline's views in a database. */
public final class JdbcViews implements WarehouseViews {
    private final WarehouseDatabase database;
    private final WarehouseCatalog catalog;
    private final Map<String, ViewSpec> specs = new HashMap<>();
    private final Map<String, StoredView> views = new ConcurrentHashMap<>();
    private final ViewRecords records;
    private final ChangeMarks marks;
    private final FreshnessTable freshness;
    private final CancellableStatements statements = new CancellableStatements();
    private volatile boolean prepared;

    public JdbcViews(WarehouseDatabase database, WarehouseCatalog catalog, DatabaseSettings settings) {
        this.database = database;
        this.catalog = catalog;
        this.records = new ViewRecords(database, settings.pipeline());
        this.marks = new ChangeMarks(database, settings.pipeline(), settings.views());
        settings.views().forEach(view -> specs.put(view.name(), view));
        Set<String> names = new HashSet<>(specs.keySet());
        settings.tables().forEach(table -> names.add(table.name()));
        this.freshness = new FreshnessTable(database, settings.pipeline(), names);
    }

    public ChangeMarks marks() {
        return marks;
    }

    /** Readies the marks and the records, once, before anything is written. */
    public void prepare() {
        if (!prepared) {
            try {
                install();
            } catch (SQLException e) {
                throw SqlFailures.of(database, "cannot prepare the views", e, WarehouseException.Kind.HALT);
            }
        }
    }

    /** For the tables of a group that was just claimed. An empty one may have been emptied, which leaves no marks. */
    public void admit(List<TableSpec> tables) {
        prepare();
        for (TableSpec table : tables) {
            if (marks.watches(table.name())) {
                try (JdbcTransaction transaction = database.begin()) {
                    if (!catalog.holdsRows(transaction, table)) {
                        marks.noteAll(transaction, table.name());
                    }
                    transaction.commit();
                } catch (SQLException e) {
                    throw SqlFailures.of(database, SqlFailures.nameOf(table), e, WarehouseException.Kind.HALT);
                }
            }
        }
    }

    public void cancel() {
        statements.cancel();
    }

    @Override
    public boolean refresh(RefreshRequest refresh) {
        ViewSpec view = specs.get(refresh.view());
        if (view == null || !view.definition().equals(refresh.definition())) {
            throw SqlFailures.fatal("the staging area and the table services differ in view "
                    + Messages.quote(refresh.view()) + "; start both from the same pipeline file");
        }
        prepare();
        return views.computeIfAbsent(
                        view.name(),
                        name -> new StoredView(database, catalog.pipeline(), records, marks, statements, view))
                .refresh(refresh);
    }

    @Override
    public void publish(Map<String, Freshness> byName) {
        freshness.publish(byName);
    }

    private synchronized void install() throws SQLException {
        if (prepared) {
            return;
        } else if (!specs.isEmpty()) {
            records.install();
        }
        try (JdbcTransaction transaction = database.begin()) {
            // Versions count anew in a new table of marks, so what the views have seen would mean nothing.
            records.retireAllBut(transaction, marks.areMissing(transaction) ? Map.of() : specs);
            transaction.commit();
        }
        marks.install();
        prepared = true;
    }
}
