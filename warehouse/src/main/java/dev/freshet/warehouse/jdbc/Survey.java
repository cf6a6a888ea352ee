package dev.freshet.warehouse.jdbc;

import dev.freshet.records.spec.TableSpec;
import dev.freshet.warehouse.Claim;
import dev.freshet.warehouse.WarehouseException;
import dev.freshet.warehouse.WarehouseSettings;
import dev.freshet.warehouse.jdbc.dialect.Database;
import dev.freshet.warehouse.jdbc.dialect.StoredTable;
import dev.freshet.warehouse.jdbc.dialect.Transaction;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** All that stands between a pipeline and a warehouse, found without writing anything. */
public final class Survey {
    private final Database database;
    private final Catalog catalog;
    private final List<TableSpec> tables;
    private final Set<String> mismatches = new LinkedHashSet<>();
    private final List<String> cautions = new ArrayList<>();

    private Survey(Database database, WarehouseSettings settings) {
        this.database = database;
        this.catalog = new Catalog(database, settings.pipeline());
        this.tables = settings.tables();
    }

    public static Survey of(WarehouseSettings settings) {
        try (Database database = Dialects.open(settings, false)) {
            Survey survey = new Survey(database, settings);
            settings.tables().forEach(table -> survey.attempt(table, survey::fit));
            Catalog.OWN_TABLES.forEach(table -> survey.attempt(table, survey::privileges));
            settings.tables().forEach(table -> survey.attempt(table, survey::content));
            return survey;
        }
    }

    /** Fails over the mismatches, and else returns the warehouse's {@linkplain Warehouse#description description}. */
    public String requireFit() {
        if (!mismatches.isEmpty()) {
            String first = mismatches.iterator().next();
            throw Failures.fatal(
                    mismatches.size() == 1
                            ? first
                            : "there are " + mismatches.size() + " mismatches, of which the first is: " + first);
        }
        return JdbcWarehouse.describe(database);
    }

    /** What would stop a start or a commit, each with its remedy. */
    public List<String> mismatches() {
        return List.copyOf(mismatches);
    }

    /** What works, but may be slow or may refuse some rows. */
    public List<String> cautions() {
        return List.copyOf(cautions);
    }

    private interface Probe {
        void run(Transaction transaction, TableSpec table) throws SQLException;
    }

    private void attempt(TableSpec table, Probe probe) {
        try (Transaction transaction = database.begin()) {
            probe.run(transaction, table);
            transaction.commit();
        } catch (SQLException e) {
            WarehouseException failure =
                    Failures.of(database, Failures.nameOf(table), e, WarehouseException.Kind.FATAL);
            if (database.classify(e) == Database.Trouble.OUTAGE) {
                throw failure;
            }
            mismatches.add(String.valueOf(failure.getMessage()));
        } catch (WarehouseException e) {
            mismatches.add(String.valueOf(e.getMessage()));
        }
    }

    private void privileges(Transaction transaction, TableSpec table) throws SQLException {
        List<String> lacking = database.lackingPrivileges(transaction, table);
        if (!lacking.isEmpty()) {
            mismatches.add(
                    "the user lacks " + String.join(", ", lacking) + " on " + Failures.nameOf(table) + "; grant that");
        }
    }

    private void fit(Transaction transaction, TableSpec table) throws SQLException {
        privileges(transaction, table);
        if (!database.exists(transaction, table.name())) {
            return;
        }
        StoredTable stored = database.inspect(transaction, table);
        stored.objections().forEach(objection -> mismatches.add(Target.misfit(table, objection)));
        stored.cautions().forEach(caution -> cautions.add(Failures.nameOf(table) + " " + caution));
        for (String name : database.alterations().parents(transaction, table.name())) {
            tables.stream()
                    .filter(parent -> parent.name().equalsIgnoreCase(name)
                            && !parent.group().equals(table.group()))
                    .forEach(parent ->
                            mismatches.add(Failures.nameOf(table) + " has a foreign key to " + Failures.nameOf(parent)
                                    + ", which another group may commit later; put them in one group"));
        }
    }

    private void content(Transaction transaction, TableSpec table) throws SQLException {
        if (catalog.isInstalled(transaction)) {
            boolean begun = new PositionRow(database, catalog.pipeline(), table.group())
                    .lock(transaction)
                    .filter(state -> state.claim().position() != Claim.START)
                    .isPresent();
            catalog.validateRows(transaction, table, begun);
        } else {
            catalog.validateContent(transaction, table, false);
        }
    }
}
