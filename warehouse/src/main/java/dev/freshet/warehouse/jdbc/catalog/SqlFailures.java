package dev.freshet.warehouse.jdbc.catalog;

import dev.freshet.records.Messages;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.warehouse.WarehouseException;
import dev.freshet.warehouse.jdbc.dialect.WarehouseDatabase;
import java.sql.SQLException;

/** Puts a database's failures in the terms of its callers. */
public final class SqlFailures {
    private SqlFailures() {}

    /** {@code otherwise} is the kind of a failure that will not pass by itself. */
    public static WarehouseException of(
            WarehouseDatabase database, SQLException failure, WarehouseException.Kind otherwise) {
        return of(database, database.name(), failure, otherwise);
    }

    /** {@code place} is where the failure lies, unless it is the database's as a whole. */
    public static WarehouseException of(
            WarehouseDatabase database, String place, SQLException failure, WarehouseException.Kind otherwise) {
        String reason = ": " + WarehouseDatabase.reason(failure);
        return switch (database.classify(failure)) {
            case OUTAGE -> new WarehouseException(WarehouseException.Kind.OUTAGE, database.name() + reason, failure);
            case BROKEN -> new WarehouseException(WarehouseException.Kind.FATAL, database.name() + reason, failure);
            case REFUSAL, OTHER -> new WarehouseException(otherwise, place + reason, failure);
        };
    }

    public static WarehouseException fatal(String message) {
        return new WarehouseException(WarehouseException.Kind.FATAL, message);
    }

    public static String nameOf(TableSpec table) {
        return "table " + Messages.quote(table.name());
    }

    /** A name as it stands in a statement that a message offers as the remedy. */
    static String literal(String name) {
        return "'" + Messages.printable(name).replace("'", "''") + "'";
    }
}
