package dev.freshet.warehouse.jdbc;

import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.Times;
import dev.freshet.warehouse.WarehouseException;
import dev.freshet.warehouse.jdbc.dialect.Database;
import dev.freshet.warehouse.jdbc.dialect.Transaction;
import java.sql.SQLException;
import java.util.Map;
import java.util.Set;

/** Where the warehouse's own users look up how fresh a table or a view is. */
final class FreshnessTable {
    private static final TableSpec TABLE = Catalog.own(
            "freshet_freshness",
            2,
            "pipeline: varchar(64) not null",
            "table_name: varchar(64) not null",
            "fresh_at: instant not null");

    private final Database database;
    private final String pipeline;
    private final Set<String> names;
    private final OwnTable table;
    private boolean prepared;

    FreshnessTable(Database database, String pipeline, Set<String> names) {
        this.database = database;
        this.pipeline = pipeline;
        this.names = names;
        this.table = new OwnTable(database, TABLE);
    }

    synchronized void publish(Map<String, Long> freshMicros) {
        PackBuilder rows = new PackBuilder(TABLE.schema());
        freshMicros.forEach((name, micros) -> {
            if (names.contains(name)) {
                rows.add(pipeline, name, Times.instant(micros));
            }
        });
        try {
            if (!prepared) {
                table.install();
            }
            try (Transaction transaction = database.begin()) {
                if (!prepared) {
                    dropStrangers(transaction);
                }
                if (rows.size() > 0) {
                    table.merge(transaction, rows.build());
                }
                transaction.commit();
            }
            prepared = true;
        } catch (SQLException e) {
            prepared = false;
            throw Failures.of(database, Failures.nameOf(TABLE), e, WarehouseException.Kind.HALT);
        }
    }

    private void dropStrangers(Transaction transaction) throws SQLException {
        for (String name : transaction.list(
                "SELECT table_name FROM freshet_freshness WHERE pipeline = ?", row -> row.getString(1), pipeline)) {
            if (!names.contains(name)) {
                transaction.update(
                        "DELETE FROM freshet_freshness WHERE pipeline = ? AND table_name = ?", pipeline, name);
            }
        }
    }
}
