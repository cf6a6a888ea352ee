package dev.freshet.warehouse.jdbc;

import static java.util.stream.Collectors.joining;

import dev.freshet.records.Messages;
import dev.freshet.records.bytes.Digest;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import dev.freshet.warehouse.Claim;
import dev.freshet.warehouse.DatabaseSettings;
import dev.freshet.warehouse.Part;
import dev.freshet.warehouse.Remodeling;
import dev.freshet.warehouse.ResultSink;
import dev.freshet.warehouse.WarehouseException;
import dev.freshet.warehouse.jdbc.catalog.PositionRow;
import dev.freshet.warehouse.jdbc.catalog.SqlFailures;
import dev.freshet.warehouse.jdbc.catalog.WarehouseCatalog;
import dev.freshet.warehouse.jdbc.catalog.WritableTable;
import dev.freshet.warehouse.jdbc.dialect.JdbcTransaction;
import dev.freshet.warehouse.jdbc.dialect.StoredColumn;
import dev.freshet.warehouse.jdbc.dialect.StoredTable;
import dev.freshet.warehouse.jdbc.dialect.WarehouseDatabase;
import dev.freshet.warehouse.jdbc.write.PartWriter;
import dev.freshet.warehouse.jdbc.write.RefusalSearch;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Remodels a warehouse over connections of its own. */
public final class JdbcRemodeling implements Remodeling {
    private interface Work {
        void run(JdbcTransaction transaction) throws SQLException;
    }

    private final WarehouseDatabase database;
    private final WarehouseCatalog catalog;
    private final String pipeline;

    public JdbcRemodeling(DatabaseSettings settings) {
        this(settings, true);
    }

    /** Unless it is {@code writable}, it serves only to read, and creates not even a database. */
    public JdbcRemodeling(DatabaseSettings settings, boolean writable) {
        this.database = DialectRegistry.open(settings, writable);
        this.pipeline = settings.pipeline();
        this.catalog = new WarehouseCatalog(database, pipeline);
    }

    @Override
    public boolean holdsRows(TableSpec table) {
        boolean[] holds = {false};
        transact(
                SqlFailures.nameOf(table),
                transaction ->
                        holds[0] = database.exists(transaction, table.name()) && catalog.holdsRows(transaction, table));
        return holds[0];
    }

    @Override
    public void read(TableSpec table, Consumer<RowPack> sink) {
        read(table, ResultSink.ofRows(sink));
    }

    /** The same, for a caller that needs the columns even where there are no rows. */
    public void read(TableSpec table, ResultSink sink) {
        String columns = table.schema().names().stream()
                .map(name -> database.quote(name) + " AS " + database.quote(name))
                .collect(joining(", "));
        try {
            database.query("SELECT " + columns + " FROM " + database.quote(table.name()), sink);
        } catch (SQLException e) {
            throw SqlFailures.of(
                    database, "cannot read " + SqlFailures.nameOf(table), e, WarehouseException.Kind.FATAL);
        }
    }

    @Override
    public void restoreKeys(TableSpec table) {
        try {
            database.restoreKeys(table);
        } catch (SQLException e) {
            throw SqlFailures.of(
                    database, "cannot repair " + SqlFailures.nameOf(table), e, WarehouseException.Kind.FATAL);
        }
    }

    @Override
    public void excuseLoss(TableSpec table) {
        transact(SqlFailures.nameOf(table), transaction -> {
            if (catalog.isInstalled(transaction)) {
                database.create(transaction, table);
                if (!catalog.holdsRows(transaction, table)) {
                    catalog.noteHoldsRows(transaction, table, false);
                }
            }
        });
    }

    @Override
    public void createShadow(TableSpec table, Optional<TableSpec> before, boolean keepsDefinition, boolean asked) {
        TableSpec shadow = table.named(shadowOf(pipeline, table.name()));
        dropShadow(table.name());
        transact("cannot fill " + SqlFailures.nameOf(table), transaction -> {
            if (database.exists(transaction, table.name())) {
                requireReplaceable(transaction, table, before, asked);
            }
            if (keepsDefinition && database.exists(transaction, table.name())) {
                database.alterations().createLike(transaction, shadow, table.name());
                fitColumns(transaction, before.orElseThrow().named(shadow.name()), shadow);
            } else {
                database.create(transaction, shadow);
            }
        });
    }

    @Override
    public void fillShadow(TableSpec table, Iterable<Part> parts) {
        TableSpec shadow = table.named(shadowOf(pipeline, table.name()));
        PartWriter.Policy fail = (refusing, row, origin, why) -> {
            throw SqlFailures.fatal(
                    "cannot fill " + SqlFailures.nameOf(table) + ": the database refuses one of its rows: "
                            + WarehouseDatabase.reason(why) + "; reject such rows with a check");
        };
        try {
            RefusalSearch.transact(
                    database,
                    (transaction, search) -> {
                        WritableTable target =
                                WritableTable.inspect(database, transaction, shadow, WarehouseException.Kind.FATAL);
                        PartWriter writer = new PartWriter(transaction, search, target, fail);
                        parts.forEach(writer::write);
                        writer.settle();
                        return target;
                    },
                    () -> {});
        } catch (SQLException e) {
            throw SqlFailures.of(
                    database, "cannot fill " + SqlFailures.nameOf(table), e, WarehouseException.Kind.FATAL);
        }
    }

    @Override
    public void dropShadow(String table) {
        transact(
                "cannot drop a shadow table",
                transaction ->
                        transaction.execute("DROP TABLE IF EXISTS " + database.quote(shadowOf(pipeline, table))));
    }

    @Override
    public void alter(TableSpec before, TableSpec after) {
        transact("cannot alter " + SqlFailures.nameOf(after), transaction -> fitColumns(transaction, before, after));
        transact(
                SqlFailures.nameOf(after),
                transaction -> WritableTable.inspect(database, transaction, after, WarehouseException.Kind.FATAL));
    }

    @Override
    public void validateNew(TableSpec table) {
        if (table.existing() == TableSpec.Existing.ADOPT && holdsRows(table)) {
            throw SqlFailures.fatal(
                    SqlFailures.nameOf(table) + " holds rows, and those are adopted only at a pipeline's first start;"
                            + " give it `existing: append`, or start with a new data folder and adopt all tables");
        }
        transact(SqlFailures.nameOf(table), transaction -> catalog.validate(transaction, table, true));
    }

    @Override
    public void settle(Settlement settlement) {
        transact(
                "cannot finish the change of plan",
                transaction -> new ChangeSettler(database, transaction, pipeline, settlement).run());
    }

    @Override
    public List<Claim> claims() {
        List<Claim> claims = new ArrayList<>();
        transact(database.name(), transaction -> claims.addAll(claims(transaction, "")));
        return claims;
    }

    @Override
    public void forgetLog(List<Claim> claims) {
        transact(database.name(), transaction -> {
            if (!claims(transaction, database.sql().lockingClause()).equals(claims)) {
                throw SqlFailures.fatal("a service is loading pipeline " + pipeline
                        + " from another data folder; pass that as --data-dir");
            }
            if (!claims.isEmpty()) {
                transaction.update("DELETE FROM freshet_positions WHERE pipeline = ?", pipeline);
                transaction.update("DELETE FROM freshet_tables WHERE pipeline = ?", pipeline);
                transaction.update(
                        "UPDATE freshet_rejects SET status = 'final' WHERE pipeline = ? AND status = 'open'", pipeline);
            }
        });
    }

    @Override
    public void reclaim(List<String> tables) {
        transact(database.name(), transaction -> {
            for (String table : tables) {
                transaction.update(
                        "UPDATE freshet_tables SET holds_rows = TRUE WHERE pipeline = ? AND table_name = ?",
                        pipeline,
                        table);
            }
        });
    }

    @Override
    public void close() {
        database.close();
    }

    /** The same at every attempt, so that one that was killed leaves nothing behind for good. */
    static String shadowOf(String pipeline, String table) {
        return "freshet_new_" + Digest.hex(pipeline + '\0' + table);
    }

    private List<Claim> claims(JdbcTransaction transaction, String locking) throws SQLException {
        return catalog.isInstalled(transaction)
                ? PositionRow.claims(database, transaction, pipeline, locking)
                : List.of();
    }

    private void requireReplaceable(
            JdbcTransaction transaction, TableSpec table, Optional<TableSpec> before, boolean asked)
            throws SQLException {
        String name = SqlFailures.nameOf(table);
        if (before.isEmpty() && catalog.holdsRows(transaction, table)) {
            if (!transaction.any(
                    "SELECT 1 FROM freshet_tables WHERE pipeline = ? AND table_name = ?", pipeline, table.name())) {
                throw SqlFailures.fatal(
                        name + " holds rows that this pipeline did not write; empty it, or choose another name");
            } else if (!asked) {
                throw SqlFailures.fatal(
                        name
                                + " holds rows from an earlier plan; replace them with \"freshet rebuild\", or choose another name");
            }
        }
        StoredTable stored = database.inspect(transaction, table);
        if (stored.hasDependants()
                || !database.alterations().parents(transaction, table.name()).isEmpty()) {
            throw SqlFailures.fatal(
                    name
                            + " has triggers or foreign keys, which a new table would lack; drop them for the rebuild, and add them again");
        }
        for (StoredColumn column : stored.columns()) {
            boolean ours = Stream.concat(Stream.of(table), before.stream())
                    .flatMap(spec -> spec.schema().names().stream())
                    .anyMatch(column.name()::equalsIgnoreCase);
            if (!ours && column.filling() != StoredColumn.Filling.GENERATED) {
                throw SqlFailures.fatal(name + " has a column " + Messages.quote(column.name())
                        + " that the pipeline does not write, whose values would be lost; drop it first");
            }
        }
    }

    /** The types in a table that somebody else has defined are theirs to change. */
    private void fitColumns(JdbcTransaction transaction, TableSpec before, TableSpec after) throws SQLException {
        List<StoredColumn> stored = database.inspect(transaction, after).columns();
        Predicate<String> isThere =
                name -> stored.stream().anyMatch(column -> column.name().equalsIgnoreCase(name));
        boolean ownTypes = before.existing() == TableSpec.Existing.REFUSE;
        for (Field field : after.schema().fields()) {
            Field old = before.schema().has(field.name()) ? before.schema().field(field.name()) : null;
            if (!isThere.test(field.name())) {
                database.alterations().addColumn(transaction, after, field.name());
            } else if (ownTypes
                    && (old == null || !old.type().equals(field.type()) || (field.nullable() && !old.nullable()))) {
                database.alterations()
                        .widenColumn(
                                transaction,
                                old == null || old.nullable() ? nullable(after, field) : after,
                                field.name());
            }
        }
        for (Field old : before.schema().fields()) {
            if (ownTypes && !after.schema().has(old.name()) && !old.nullable() && isThere.test(old.name())) {
                database.alterations().widenColumn(transaction, nullable(before, old), old.name());
            }
        }
    }

    private static TableSpec nullable(TableSpec table, Field column) {
        return table.withSchema(new Schema(table.schema().fields().stream()
                .map(field -> field.equals(column) ? field.orNull() : field)
                .toList()));
    }

    private void transact(String what, Work work) {
        try (JdbcTransaction transaction = database.begin()) {
            work.run(transaction);
            transaction.commit();
        } catch (SQLException e) {
            throw SqlFailures.of(database, what, e, WarehouseException.Kind.FATAL);
        }
    }
}
