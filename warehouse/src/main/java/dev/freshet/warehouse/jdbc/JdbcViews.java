package dev.freshet.warehouse.jdbc;

import dev.freshet.records.Messages;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.spec.ViewSpec;
import dev.freshet.warehouse.Freshness;
import dev.freshet.warehouse.Refresh;
import dev.freshet.warehouse.Views;
import dev.freshet.warehouse.WarehouseException;
import dev.freshet.warehouse.WarehouseSettings;
import dev.freshet.warehouse.jdbc.dialect.Database;
import dev.freshet.warehouse.jdbc.dialect.Transaction;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** One pipeline's views in a database. */
final class JdbcViews implements Views {
    private final Database database;
    private final Catalog catalog;
    private final Map<String, ViewSpec> specs = new HashMap<>();
    private final Map<String, StoredView> views = new ConcurrentHashMap<>();
    private final ViewRecords records;
    private final ChangeMarks marks;
    private final FreshnessTable freshness;
    private final LongStatements statements = new LongStatements();
    private volatile boolean prepared;

    JdbcViews(Database database, Catalog catalog, WarehouseSettings settings) {
        this.database = database;
        this.catalog = catalog;
        this.records = new ViewRecords(database, settings.pipeline());
        this.marks = new ChangeMarks(database, settings.pipeline(), settings.views());
        settings.views().forEach(view -> specs.put(view.name(), view));
        Set<String> names = new HashSet<>(specs.keySet());
        settings.tables().forEach(table -> names.add(table.name()));
        this.freshness = new FreshnessTable(database, settings.pipeline(), names);
    }

    ChangeMarks marks() {
        return marks;
    }

    /** Readies the marks and the records, once, before anything is written. */
    void prepare() {
        if (!prepared) {
            try {
                install();
            } catch (SQLException e) {
                throw Failures.of(database, "cannot prepare the views", e, WarehouseException.Kind.HALT);
            }
        }
    }

    /** For the tables of a group that was just claimed. An empty one may have been emptied, which leaves no marks. */
    void admit(List<TableSpec> tables) {
        prepare();
        for (TableSpec table : tables) {
            if (marks.watches(table.name())) {
                try (Transaction transaction = database.begin()) {
                    if (!catalog.holdsRows(transaction, table)) {
                        marks.noteAll(transaction, table.name());
                    }
                    transaction.commit();
                } catch (SQLException e) {
                    throw Failures.of(database, Failures.nameOf(table), e, WarehouseException.Kind.HALT);
                }
            }
        }
    }

    void cancel() {
        statements.cancel();
    }

    @Override
    public boolean refresh(Refresh refresh) {
        ViewSpec view = specs.get(refresh.view());
        if (view == null || !view.definition().equals(refresh.definition())) {
            throw Failures.fatal("the staging area and the table services differ in view "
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
        try (Transaction transaction = database.begin()) {
            // Versions count anew in a new table of marks, so what the views have seen would mean nothing.
            records.retireAllBut(transaction, marks.areMissing(transaction) ? Map.of() : specs);
            transaction.commit();
        }
        marks.install();
        prepared = true;
    }
}
