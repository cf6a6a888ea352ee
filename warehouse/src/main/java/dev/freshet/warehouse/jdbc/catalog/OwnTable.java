package dev.freshet.warehouse.jdbc.catalog;

import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.warehouse.WarehouseException;
import dev.freshet.warehouse.jdbc.dialect.DialectWriter;
import dev.freshet.warehouse.jdbc.dialect.JdbcTransaction;
import dev.freshet.warehouse.jdbc.dialect.WarehouseDatabase;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** One of Freshet's tables that only some pipelines need, and that is therefore created at its first use. */
public final class OwnTable {
    private final WarehouseDatabase database;
    private final TableSpec spec;
    private volatile @Nullable DialectWriter writer;

    public OwnTable(WarehouseDatabase database, TableSpec spec) {
        this.database = database;
        this.spec = spec;
    }

    /** Creates the table if it is missing, in a transaction of its own. */
    public synchronized void install() throws SQLException {
        try (JdbcTransaction transaction = database.begin()) {
            if (!database.exists(transaction, spec.name())) {
                database.create(transaction, spec);
            }
            transaction.commit();
        }
    }

    public void merge(JdbcTransaction transaction, RowPack rows) throws SQLException {
        DialectWriter known = writer;
        if (known == null) {
            known = WritableTable.inspect(database, transaction, spec, WarehouseException.Kind.HALT)
                    .writer();
            writer = known;
        }
        known.merge(transaction, rows);
    }
}
