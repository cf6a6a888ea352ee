package dev.freshet.warehouse.jdbc;

import dev.freshet.warehouse.Remodeling;
import dev.freshet.warehouse.jdbc.catalog.SqlFailures;
import dev.freshet.warehouse.jdbc.dialect.JdbcTransaction;
import dev.freshet.warehouse.jdbc.dialect.WarehouseDatabase;
import dev.freshet.warehouse.jdbc.view.ViewRecords;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;

/** Brings a warehouse in line with a change of plan that is in the log. Nothing else writes to it meanwhile. */
record ChangeSettler(
        WarehouseDatabase database, JdbcTransaction transaction, String pipeline, Remodeling.Settlement settlement) {
    void run() throws SQLException {
        if (!transaction.any(
                "SELECT 1 FROM freshet_positions WHERE pipeline = ? AND log_id = ? AND position = ?",
                pipeline,
                settlement.logId(),
                settlement.position())) {
            throw SqlFailures.fatal(
                    database.name() + " is not where the data folder's change of plan left it, at log position "
                            + settlement.position() + "; use the current warehouse");
        }
        swapInShadows();
        if (!settlement.shadowed().isEmpty()) {
            // A swap leaves no marks by which a view could tell what has changed.
            new ViewRecords(database, pipeline).retireAllBut(transaction, Map.of());
        }
        for (Map.Entry<String, String> table : settlement.groupsByTable().entrySet()) {
            enter(table.getKey(), table.getValue());
        }
        for (String group : settlement.retiredGroups()) {
            transaction.update(
                    "DELETE FROM freshet_positions WHERE pipeline = ? AND commit_group = ?", pipeline, group);
        }
        for (String step : settlement.restartedSteps()) {
            transaction.update(
                    "UPDATE freshet_rejects SET status = 'superseded' WHERE pipeline = ? AND step = ? AND status IN ('open', 'final')",
                    pipeline,
                    step);
        }
    }

    /** A shadow that is gone has been swapped in already. */
    private void swapInShadows() throws SQLException {
        Map<String, String> swaps = new LinkedHashMap<>();
        for (String table : settlement.shadowed()) {
            String shadow = JdbcRemodeling.shadowOf(pipeline, table);
            if (database.exists(transaction, shadow) && database.exists(transaction, table)) {
                swaps.put(table, shadow);
            } else if (database.exists(transaction, shadow)) {
                transaction.execute("ALTER TABLE " + database.quote(shadow) + " RENAME TO " + database.quote(table));
            } else if (database.exists(transaction, table)) {
                database.alterations().finishReplacing(transaction, table, shadow);
            }
        }
        if (!swaps.isEmpty()) {
            database.alterations().replace(transaction, swaps);
        }
    }

    /** A new group starts where the others stand. */
    private void enter(String table, String group) throws SQLException {
        if (!transaction.any(
                "SELECT 1 FROM freshet_positions WHERE pipeline = ? AND commit_group = ?", pipeline, group)) {
            transaction.update(
                    "INSERT INTO freshet_positions (pipeline, commit_group, log_id, fence, position, staged_at, refused_rows)"
                            + " SELECT pipeline, ?, log_id, fence, position, staged_at, 0 FROM freshet_positions WHERE pipeline = ? AND position = ? LIMIT 1",
                    group,
                    pipeline,
                    settlement.position());
        }
        String thisTable = " WHERE pipeline = ? AND table_name = ?";
        boolean known =
                transaction.update("UPDATE freshet_tables SET commit_group = ?" + thisTable, group, pipeline, table)
                        > 0;
        if (settlement.shadowed().contains(table)) {
            if (!known) {
                transaction.update("INSERT INTO freshet_tables VALUES (?, ?, ?, FALSE)", pipeline, table, group);
            }
            transaction.update(
                    "UPDATE freshet_tables SET holds_rows = ?" + thisTable,
                    transaction.any("SELECT 1 FROM " + database.quote(table) + " LIMIT 1"),
                    pipeline,
                    table);
        }
    }
}
