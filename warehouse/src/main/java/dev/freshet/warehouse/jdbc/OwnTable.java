package dev.freshet.warehouse.jdbc;

import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.warehouse.WarehouseException;
import dev.freshet.warehouse.jdbc.dialect.Database;
import dev.freshet.warehouse.jdbc.dialect.TableWriter;
import dev.freshet.warehouse.jdbc.dialect.Transaction;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** One of Freshet's tables that only some pipelines need, and that is therefore created at its first use. */
final class OwnTable {
    private final Database database;
    private final TableSpec spec;
    private volatile @Nullable TableWriter writer;

    OwnTable(Database database, TableSpec spec) {
        this.database = database;
        this.spec = spec;
    }

    /** Creates the table if it is missing, in a transaction of its own. */
    synchronized void install() throws SQLException {
        try (Transaction transaction = database.begin()) {
            if (!database.exists(transaction, spec.name())) {
                database.create(transaction, spec);
            }
            transaction.commit();
        }
    }

    void merge(Transaction transaction, RowPack rows) throws SQLException {
        TableWriter known = writer;
        if (known == null) {
            known = Target.inspect(database, transaction, spec, WarehouseException.Kind.HALT)
                    .writer();
            writer = known;
        }
        known.merge(transaction, rows);
    }
}
