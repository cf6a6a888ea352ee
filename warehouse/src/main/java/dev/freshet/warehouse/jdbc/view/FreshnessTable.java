package dev.freshet.warehouse.jdbc.view;

import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.Times;
import dev.freshet.warehouse.Freshness;
import dev.freshet.warehouse.WarehouseException;
import dev.freshet.warehouse.jdbc.catalog.OwnTable;
import dev.freshet.warehouse.jdbc.catalog.SqlFailures;
import dev.freshet.warehouse.jdbc.catalog.WarehouseCatalog;
import dev.freshet.warehouse.jdbc.dialect.JdbcTransaction;
import dev.freshet.warehouse.jdbc.dialect.WarehouseDatabase;
import java.sql.SQLException;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Where the warehouse's own users look up how fresh a table or a view is. */
final class FreshnessTable {
    private static final Logger LOG = LoggerFactory.getLogger(FreshnessTable.class);
    private static final String NAME = "freshet_freshness";
    private static final String PIPELINE = "pipeline: varchar(64) not null";
    private static final String TABLE_NAME = "table_name: varchar(64) not null";
    private static final String FRESH_AT = "fresh_at: instant not null";
    private static final String WAITS_FOR = "waits_for";
    private static final TableSpec TABLE =
            WarehouseCatalog.own(NAME, 2, PIPELINE, TABLE_NAME, FRESH_AT, WAITS_FOR + ": text");

    /** The first layout, which serves on where the user may not add a column to it. */
    private static final TableSpec TIMES_ONLY = WarehouseCatalog.own(NAME, 2, PIPELINE, TABLE_NAME, FRESH_AT);

    private final WarehouseDatabase database;
    private final String pipeline;
    private final Set<String> names;
    private OwnTable table;
    private boolean timesOnly;
    private boolean prepared;

    FreshnessTable(WarehouseDatabase database, String pipeline, Set<String> names) {
        this.database = database;
        this.pipeline = pipeline;
        this.names = names;
        this.table = new OwnTable(database, TABLE);
    }

    synchronized void publish(Map<String, Freshness> freshness) {
        try {
            if (!prepared) {
                table.install();
                migrate();
            }
            RowPack rows = rows(freshness);
            try (JdbcTransaction transaction = database.begin()) {
                if (!prepared) {
                    dropStrangers(transaction);
                }
                if (!rows.isEmpty()) {
                    table.merge(transaction, rows);
                }
                transaction.commit();
            }
            prepared = true;
        } catch (SQLException e) {
            prepared = false;
            throw SqlFailures.of(database, SqlFailures.nameOf(TABLE), e, WarehouseException.Kind.HALT);
        }
    }

    private RowPack rows(Map<String, Freshness> freshness) {
        PackBuilder rows = new PackBuilder((timesOnly ? TIMES_ONLY : TABLE).schema());
        freshness.forEach((name, fresh) -> {
            if (names.contains(name) && timesOnly) {
                rows.add(pipeline, name, Times.instant(fresh.micros()));
            } else if (names.contains(name)) {
                rows.add(
                        pipeline,
                        name,
                        Times.instant(fresh.micros()),
                        fresh.waitsFor().orElse(null));
            }
        });
        return rows.build();
    }

    private void migrate() throws SQLException {
        if (timesOnly || namesSources()) {
            return;
        }
        try (JdbcTransaction transaction = database.begin()) {
            database.alterations().addColumn(transaction, TABLE, WAITS_FOR);
            transaction.commit();
        } catch (SQLException e) {
            if (database.classify(e) != WarehouseDatabase.Trouble.OTHER) {
                throw e;
            } else if (!namesSources()) {
                LOG.warn(
                        "{} does not name the source that a table waits for, as its column {} cannot be added: {};"
                                + " grant ALTER on it, and start again",
                        NAME,
                        WAITS_FOR,
                        WarehouseDatabase.reason(e));
                table = new OwnTable(database, TIMES_ONLY);
                timesOnly = true;
            }
        }
    }

    private boolean namesSources() throws SQLException {
        try (JdbcTransaction transaction = database.begin()) {
            return database.inspect(transaction, TABLE).columns().stream()
                    .anyMatch(column -> column.name().equalsIgnoreCase(WAITS_FOR));
        }
    }

    private void dropStrangers(JdbcTransaction transaction) throws SQLException {
        for (String name : transaction.list(
                "SELECT table_name FROM freshet_freshness WHERE pipeline = ?", row -> row.getString(1), pipeline)) {
            if (!names.contains(name)) {
                transaction.update(
                        "DELETE FROM freshet_freshness WHERE pipeline = ? AND table_name = ?", pipeline, name);
            }
        }
    }
}
