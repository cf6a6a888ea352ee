package dev.freshet.warehouse.jdbc.catalog;

import dev.freshet.records.Messages;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.GroupSpec;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.Schema;
import dev.freshet.warehouse.RejectsTable;
import dev.freshet.warehouse.WarehouseException;
import dev.freshet.warehouse.jdbc.dialect.JdbcTransaction;
import dev.freshet.warehouse.jdbc.dialect.WarehouseDatabase;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;

/** Freshet's own tables, and what they say about one pipeline's tables. */
public final class WarehouseCatalog {
    static final int VERSION = 1;

    private static final String NAME = ": varchar(255) not null";

    static final TableSpec POSITIONS = own(
            "freshet_positions",
            2,
            "pipeline" + NAME,
            "commit_group" + NAME,
            "log_id" + NAME,
            "fence: bigint not null",
            "position: bigint not null",
            "staged_at: instant not null",
            "refused_rows: bigint not null");
    private static final TableSpec TABLES = own(
            "freshet_tables",
            2,
            "pipeline" + NAME,
            "table_name" + NAME,
            "commit_group" + NAME,
            "holds_rows: boolean not null");
    private static final TableSpec REQUESTS = own(
            "freshet_requests",
            2,
            "table_name" + NAME,
            "request_hash: varchar(32) not null",
            "received_at: instant not null");
    private static final TableSpec FORMAT = own("freshet_format", 1, "version: int not null");

    public static final List<TableSpec> OWN_TABLES = List.of(POSITIONS, TABLES, REQUESTS, RejectsTable.TABLE, FORMAT);

    private static final String THIS_TABLE = " WHERE pipeline = ? AND table_name = ?";

    /** What is on record about a table that this pipeline writes. */
    private record Entry(String group, boolean holdsRows) {}

    private final WarehouseDatabase database;
    private final String pipeline;

    public WarehouseCatalog(WarehouseDatabase database, String pipeline) {
        this.database = database;
        this.pipeline = pipeline;
    }

    public String pipeline() {
        return pipeline;
    }

    /** Whether Freshet's tables are there. A newer format is refused. */
    public boolean isInstalled(JdbcTransaction transaction) throws SQLException {
        if (!database.exists(transaction, FORMAT.name())) {
            return false;
        }
        Optional<Integer> version =
                transaction.first("SELECT version FROM freshet_format ORDER BY version DESC", row -> row.getInt(1));
        if (version.orElse(VERSION) > VERSION) {
            throw SqlFailures.fatal(database.name() + " holds Freshet's tables in format " + version.get()
                    + ", and this release reads format " + VERSION + "; upgrade Freshet");
        }
        return version.isPresent()
                && database.exists(transaction, POSITIONS.name())
                && database.exists(transaction, TABLES.name());
    }

    /** Creates those of Freshet's tables that are missing. */
    public synchronized void install() throws SQLException {
        try (JdbcTransaction transaction = database.begin()) {
            boolean installed = isInstalled(transaction);
            for (TableSpec table : OWN_TABLES) {
                createIfMissing(transaction, table);
            }

            if (!installed) {
                RowPack version = new PackBuilder(FORMAT.schema()).add(VERSION).build();
                WritableTable.inspect(database, transaction, FORMAT, WarehouseException.Kind.FATAL)
                        .writer()
                        .merge(transaction, version);
            }
            transaction.commit();
        }
    }

    /**
     * Stops at a table that the pipeline cannot go on with: one that has lost its rows, holds somebody else's, or is
     * incompatible.
     *
     * @param begun whether the table's group has ever committed
     */
    public void validate(JdbcTransaction transaction, TableSpec table, boolean begun) throws SQLException {
        if (database.exists(transaction, table.name())) {
            WritableTable.inspect(database, transaction, table, WarehouseException.Kind.FATAL);
        }
        validateRows(transaction, table, begun);
    }

    /** The part of {@link #validate} that is not about the table's definition. */
    public void validateRows(JdbcTransaction transaction, TableSpec table, boolean begun) throws SQLException {
        Optional<Entry> entry = transaction
                .first(
                        "SELECT commit_group, holds_rows FROM freshet_tables" + THIS_TABLE,
                        row -> new Entry(row.getString(1), row.getBoolean(2)),
                        pipeline,
                        table.name())
                .filter(found -> found.group().equals(table.group()));
        boolean filled = begun && entry.filter(Entry::holdsRows).isPresent();
        boolean exists = database.exists(transaction, table.name());
        if (filled && !(exists && holdsRows(transaction, table))) {
            throw lostRows(table, exists ? "emptied" : "dropped");
        }
        if (exists && entry.isEmpty() && table.existing() == TableSpec.Existing.REFUSE) {
            requireNoOtherPipeline(transaction, table);
        }
        validateContent(transaction, table, filled || (table.open() && entry.isPresent()));
    }

    /** The part of {@link #validateRows} that needs none of Freshet's tables. */
    public void validateContent(JdbcTransaction transaction, TableSpec table, boolean rowsAreOurs) throws SQLException {
        if (!database.exists(transaction, table.name())) {
            return;
        }
        if (!rowsAreOurs && table.existing() == TableSpec.Existing.REFUSE && holdsRows(transaction, table)) {
            throw SqlFailures.fatal(
                    SqlFailures.nameOf(table) + " holds rows that this pipeline did not write; empty it,"
                            + " choose another name, or give it `existing: append` or `existing: adopt`");
        }
    }

    /** Creates the tables that are missing, and puts them all on record. They have been validated. */
    public synchronized void enter(List<TableSpec> tables, boolean begun) throws SQLException {
        try (JdbcTransaction transaction = database.begin()) {
            for (TableSpec table : tables) {
                if (createIfMissing(transaction, table)) {
                    transaction.update("DELETE FROM freshet_requests WHERE table_name = ?", table.name());
                }
                enter(transaction, table, begun);
            }
            transaction.commit();
        }
    }

    public boolean holdsRows(JdbcTransaction transaction, TableSpec table) throws SQLException {
        try (Statement statement = transaction.statement();
                ResultSet row = statement.executeQuery("SELECT 1 FROM " + database.quote(table.name()) + " LIMIT 1")) {
            return row.next();
        }
    }

    /** Records what a later start should find, so that it can tell a wiped table from one that ran empty. */
    public void noteHoldsRows(JdbcTransaction transaction, TableSpec table, boolean holdsRows) throws SQLException {
        transaction.update("UPDATE freshet_tables SET holds_rows = ?" + THIS_TABLE, holdsRows, pipeline, table.name());
    }

    private void enter(JdbcTransaction transaction, TableSpec table, boolean begun) throws SQLException {
        // An entry from before the group began, or from another group, says nothing about today's rows.
        int found = transaction.update(
                "UPDATE freshet_tables SET holds_rows = (holds_rows AND ? AND commit_group = ?), commit_group = ?"
                        + THIS_TABLE,
                begun,
                table.group(),
                table.group(),
                pipeline,
                table.name());
        if (found == 0) {
            transaction.update(
                    "INSERT INTO freshet_tables VALUES (?, ?, ?, FALSE)", pipeline, table.name(), table.group());
        }
    }

    private boolean createIfMissing(JdbcTransaction transaction, TableSpec table) {
        try {
            boolean missing = !database.exists(transaction, table.name());
            if (missing) {
                database.create(transaction, table);
            }
            return missing;
        } catch (SQLException e) {
            throw SqlFailures.of(
                    database, "cannot create " + SqlFailures.nameOf(table), e, WarehouseException.Kind.FATAL);
        }
    }

    private void requireNoOtherPipeline(JdbcTransaction transaction, TableSpec table) throws SQLException {
        Optional<String> other = transaction.first(
                "SELECT pipeline FROM freshet_tables JOIN freshet_positions USING (pipeline, commit_group)"
                        + " WHERE pipeline <> ? AND table_name = ?",
                row -> row.getString(1),
                pipeline,
                table.name());
        if (other.isPresent()) {
            throw SqlFailures.fatal(SqlFailures.nameOf(table) + " is written by pipeline " + Messages.quote(other.get())
                    + "; choose another name, or give it `existing: append`");
        }
    }

    private WarehouseException lostRows(TableSpec table, String how) {
        return SqlFailures.fatal(
                SqlFailures.nameOf(table) + " was " + how + " after rows were loaded into it; restore it,"
                        + " or to go on without them run: DELETE FROM freshet_tables WHERE pipeline = "
                        + SqlFailures.literal(pipeline) + " AND table_name = " + SqlFailures.literal(table.name()));
    }

    public static TableSpec own(String name, int keyColumns, String... columns) {
        Schema schema = Schema.parse(columns);
        return new TableSpec(
                name,
                schema,
                schema.names().subList(0, keyColumns),
                TableSpec.Writes.UPSERTS,
                GroupSpec.DEFAULT_NAME,
                TableSpec.Existing.APPEND,
                TableSpec.OnRefusal.HALT,
                false);
    }
}
