package dev.freshet.warehouse.jdbc;

import dev.freshet.records.Messages;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.warehouse.Claim;
import dev.freshet.warehouse.Commit;
import dev.freshet.warehouse.CommitResult;
import dev.freshet.warehouse.Part;
import dev.freshet.warehouse.RejectsTable;
import dev.freshet.warehouse.WarehouseException;
import dev.freshet.warehouse.jdbc.catalog.PositionRow;
import dev.freshet.warehouse.jdbc.catalog.SqlFailures;
import dev.freshet.warehouse.jdbc.catalog.WarehouseCatalog;
import dev.freshet.warehouse.jdbc.catalog.WritableTable;
import dev.freshet.warehouse.jdbc.dialect.JdbcTransaction;
import dev.freshet.warehouse.jdbc.dialect.WarehouseDatabase;
import dev.freshet.warehouse.jdbc.view.ChangeMarks;
import dev.freshet.warehouse.jdbc.write.ForeignKeyOrder;
import dev.freshet.warehouse.jdbc.write.PartWriter;
import dev.freshet.warehouse.jdbc.write.RefusalSearch;
import dev.freshet.warehouse.jdbc.write.RefusedRows;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The transactions of one commit group, one at a time.
 *
 * <p>What it remembers of its tables only saves round trips. All of it is forgotten at any failure and under a new
 * fence, so a commit needs no claim in this process, and a table that was mended is seen to be.
 */
final class GroupCommitter {
    private final WarehouseDatabase database;
    private final WarehouseCatalog catalog;
    private final ChangeMarks marks;
    private final PositionRow position;
    private final List<TableSpec> tables;

    private final Map<String, WritableTable> targets = new HashMap<>();
    private final Map<String, Boolean> notedHoldsRows = new HashMap<>();
    private final Set<String> admitted = new HashSet<>();
    private @Nullable ForeignKeyOrder order;
    private long knownFence;

    GroupCommitter(
            WarehouseDatabase database,
            WarehouseCatalog catalog,
            ChangeMarks marks,
            PositionRow position,
            List<TableSpec> tables) {
        this.database = database;
        this.catalog = catalog;
        this.marks = marks;
        this.position = position;
        this.tables = tables;
    }

    /** The fence comes last, so that a staging area that is refused does not stop the rightful one. */
    synchronized Claim claim(String logId, long logEnd) {
        forget();
        admit(tables, state -> position.requireLog(state, logId));
        try (JdbcTransaction transaction = database.begin()) {
            Claim claim = position.claim(transaction, logId, logEnd);
            transaction.commit();
            return claim;
        } catch (SQLException e) {
            throw SqlFailures.of(database, e, racedOr(e, WarehouseException.Kind.FATAL));
        }
    }

    synchronized CommitResult commit(Commit commit, Iterable<Part> parts) {
        return transact((transaction, search) -> {
            if (knownFence != commit.fence()) {
                forget();
                if (!catalog.isInstalled(transaction)) {
                    throw position.gone();
                }
                knownFence = commit.fence();
            }
            RefusedRows refused = new RefusedRows(
                    catalog.pipeline(),
                    commit,
                    name -> tables.stream().anyMatch(table -> table.name().equals(name)));
            OptionalLong refusedEarlier = position.move(transaction, commit);
            return refusedEarlier.isPresent()
                    ? refused.recall(transaction, refusedEarlier.getAsLong())
                    : write(transaction, search, refused, parts);
        });
    }

    synchronized boolean append(TableSpec table, String requestId, RowPack rows) {
        if (!admitted.contains(table.name())) {
            admit(List.of(table), state -> {});
        }
        return transact((transaction, search) -> {
            if (!AppendRequests.note(database, transaction, table, requestId)) {
                return false;
            }
            WritableTable target = target(transaction, table);
            Part part = table.writes() == TableSpec.Writes.APPENDS
                    ? Part.ofInserts(table, rows)
                    : Part.ofUpserts(table, target.latestOf(rows));
            marks.note(transaction, target, part);
            PartWriter writer = new PartWriter(transaction, search, target, PartWriter.HALT);
            writer.write(part);
            writer.settle();
            return true;
        });
    }

    private void admit(List<TableSpec> entering, Consumer<PositionRow.State> positionCheck) {
        try {
            catalog.install();
            boolean begun;
            try (JdbcTransaction transaction = database.begin()) {
                begun = validate(transaction, entering, positionCheck);
                transaction.commit();
            }
            catalog.enter(entering, begun);
            entering.forEach(table -> admitted.add(table.name()));
        } catch (SQLException e) {
            throw SqlFailures.of(database, e, racedOr(e, WarehouseException.Kind.FATAL));
        }
    }

    /** Validates the tables while the position's lock holds them still, and returns whether the group has committed. */
    private boolean validate(
            JdbcTransaction transaction, List<TableSpec> validated, Consumer<PositionRow.State> positionCheck)
            throws SQLException {
        Optional<PositionRow.State> state = position.lock(transaction);
        state.ifPresent(positionCheck);
        boolean begun = state.isPresent() && state.get().claim().position() != Claim.START;
        for (TableSpec table : validated) {
            catalog.validate(transaction, table, begun);
        }
        return begun;
    }

    private <T> T transact(RefusalSearch.Work<T> work) {
        try {
            return RefusalSearch.transact(database, work, this::forget);
        } catch (SQLException e) {
            throw SqlFailures.of(database, e, racedOr(e, WarehouseException.Kind.HALT));
        }
    }

    private CommitResult write(
            JdbcTransaction transaction, RefusalSearch search, RefusedRows refused, Iterable<Part> parts)
            throws SQLException {
        if (order == null) {
            order = new ForeignKeyOrder(database, transaction, tables);
        }
        order.write(parts, new CommitWriter(transaction, search, refused));
        if (refused.count() > 0) {
            position.noteRefused(transaction, refused.count());
        }
        return refused.result();
    }

    private void writeRejects(JdbcTransaction transaction, RefusalSearch search, Part rejects) throws SQLException {
        if (rejects.size() > 0) {
            WritableTable target = target(transaction, RejectsTable.TABLE);
            PartWriter writer =
                    new PartWriter(transaction, search, target, RefusedRows.shortening(transaction, target));
            writer.write(rejects);
            writer.settle();
        }
    }

    private void noteHoldsRows(JdbcTransaction transaction, TableSpec table, boolean holdsRows) throws SQLException {
        if (!Objects.equals(notedHoldsRows.put(table.name(), holdsRows), holdsRows)) {
            catalog.noteHoldsRows(transaction, table, holdsRows);
        }
    }

    private WritableTable target(JdbcTransaction transaction, TableSpec table) throws SQLException {
        WritableTable target = targets.get(table.name());
        if (target == null) {
            target = WritableTable.inspect(database, transaction, table, WarehouseException.Kind.HALT);
            targets.put(table.name(), target);
        }
        return target;
    }

    private TableSpec member(String name) {
        for (TableSpec table : tables) {
            if (table.name().equals(name)) {
                return table;
            }
        }
        throw SqlFailures.fatal(position + " has no table " + Messages.quote(name)
                + "; give the staging area and the table services the same pipeline file");
    }

    private void forget() {
        targets.clear();
        notedHoldsRows.clear();
        order = null;
        knownFence = 0;
    }

    /** A duplicate key in Freshet's own tables means that another process got there first; a retry will see that. */
    private WarehouseException.Kind racedOr(SQLException failure, WarehouseException.Kind otherwise) {
        return database.isLostRace(failure) ? WarehouseException.Kind.OUTAGE : otherwise;
    }

    /** Writes the parts of one run of a commit, with the marks and the rejects that they lead to. */
    private final class CommitWriter implements ForeignKeyOrder.Writing {
        private final JdbcTransaction transaction;
        private final RefusalSearch search;
        private final RefusedRows refused;
        private final Map<String, PartWriter> writers = new HashMap<>();

        CommitWriter(JdbcTransaction transaction, RefusalSearch search, RefusedRows refused) {
            this.transaction = transaction;
            this.search = search;
            this.refused = refused;
        }

        @Override
        public void write(Part part) throws SQLException {
            if (part.table().equals(RejectsTable.TABLE.name())) {
                writeRejects(transaction, search, part);
            } else if (part.size() > 0) {
                WritableTable target = target(transaction, member(part.table()));
                marks.note(transaction, target, part);
                PartWriter writer = writers.computeIfAbsent(
                        part.table(), name -> new PartWriter(transaction, search, target, refused));
                noteWritten(target.spec(), writer.write(part) > 0);
            }
        }

        @Override
        public void settle(String table, Supplier<Part> laterDeletes) throws SQLException {
            PartWriter writer = writers.get(table);
            if (writer != null && writer.hasBlockedRows()) {
                Part deletes = laterDeletes.get();
                // The rows may be given stand-ins, after which nothing would tell which partitions they were in.
                marks.note(transaction, writer.target(), deletes);
                writer.settle(deletes.deletes());
                noteWritten(writer.target().spec(), false);
            }
        }

        private void noteWritten(TableSpec table, boolean surelyHoldsRows) throws SQLException {
            noteHoldsRows(transaction, table, surelyHoldsRows || catalog.holdsRows(transaction, table));
            if (refused.hasPending()) {
                writeRejects(transaction, search, refused.drain());
            }
        }
    }
}
