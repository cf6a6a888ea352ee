package dev.freshet.warehouse.jdbc;

import dev.freshet.records.spec.TableSpec;
import dev.freshet.warehouse.Claim;
import dev.freshet.warehouse.DatabaseSettings;
import dev.freshet.warehouse.WarehouseException;
import dev.freshet.warehouse.jdbc.catalog.PositionRow;
import dev.freshet.warehouse.jdbc.catalog.SqlFailures;
import dev.freshet.warehouse.jdbc.catalog.WarehouseCatalog;
import dev.freshet.warehouse.jdbc.catalog.WritableTable;
import dev.freshet.warehouse.jdbc.dialect.JdbcTransaction;
import dev.freshet.warehouse.jdbc.dialect.StoredTable;
import dev.freshet.warehouse.jdbc.dialect.WarehouseDatabase;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** All that stands between a pipeline and a warehouse, found without writing anything. */
public final class WarehouseSurvey {
    private final WarehouseDatabase database;
    private final WarehouseCatalog catalog;
    private final List<TableSpec> tables;
    private final Set<String> mismatches = new LinkedHashSet<>();
    private final List<String> cautions = new ArrayList<>();

    private WarehouseSurvey(WarehouseDatabase database, DatabaseSettings settings) {
        this.database = database;
        this.catalog = new WarehouseCatalog(database, settings.pipeline());
        this.tables = settings.tables();
    }

    public static WarehouseSurvey of(DatabaseSettings settings) {
        try (WarehouseDatabase database = DialectRegistry.open(settings, false)) {
            WarehouseSurvey survey = new WarehouseSurvey(database, settings);
            settings.tables().forEach(table -> survey.attempt(table, survey::fit));
            WarehouseCatalog.OWN_TABLES.forEach(table -> survey.attempt(table, survey::privileges));
            settings.tables().forEach(table -> survey.attempt(table, survey::content));
            return survey;
        }
    }

    /** Fails over the mismatches, and else returns the warehouse's {@linkplain Warehouse#description description}. */
    public String requireFit() {
        if (!mismatches.isEmpty()) {
            String first = mismatches.iterator().next();
            throw SqlFailures.fatal(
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
        void run(JdbcTransaction transaction, TableSpec table) throws SQLException;
    }

    private void attempt(TableSpec table, Probe probe) {
        try (JdbcTransaction transaction = database.begin()) {
            probe.run(transaction, table);
            transaction.commit();
        } catch (SQLException e) {
            WarehouseException failure =
                    SqlFailures.of(database, SqlFailures.nameOf(table), e, WarehouseException.Kind.FATAL);
            if (database.classify(e) == WarehouseDatabase.Trouble.OUTAGE) {
                throw failure;
            }
            mismatches.add(String.valueOf(failure.getMessage()));
        } catch (WarehouseException e) {
            mismatches.add(String.valueOf(e.getMessage()));
        }
    }

    private void privileges(JdbcTransaction transaction, TableSpec table) throws SQLException {
        List<String> lacking = database.lackingPrivileges(transaction, table);
        if (!lacking.isEmpty()) {
            mismatches.add("the user lacks " + String.join(", ", lacking) + " on " + SqlFailures.nameOf(table)
                    + "; grant that");
        }
    }

    private void fit(JdbcTransaction transaction, TableSpec table) throws SQLException {
        privileges(transaction, table);
        if (!database.exists(transaction, table.name())) {
            return;
        }
        StoredTable stored = database.inspect(transaction, table);
        stored.objections().forEach(objection -> mismatches.add(WritableTable.misfit(table, objection)));
        stored.cautions().forEach(caution -> cautions.add(SqlFailures.nameOf(table) + " " + caution));
        for (String name : database.alterations().parents(transaction, table.name())) {
            tables.stream()
                    .filter(parent -> parent.name().equalsIgnoreCase(name)
                            && !parent.group().equals(table.group()))
                    .forEach(parent -> mismatches.add(
                            SqlFailures.nameOf(table) + " has a foreign key to " + SqlFailures.nameOf(parent)
                                    + ", which another group may commit later; put them in one group"));
        }
    }

    private void content(JdbcTransaction transaction, TableSpec table) throws SQLException {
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
