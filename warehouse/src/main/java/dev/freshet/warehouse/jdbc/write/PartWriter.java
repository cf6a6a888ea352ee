package dev.freshet.warehouse.jdbc.write;

import dev.freshet.records.Messages;
import dev.freshet.records.block.Origin;
import dev.freshet.records.block.Origins;
import dev.freshet.records.pack.JsonFormatter;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.warehouse.Part;
import dev.freshet.warehouse.WarehouseException;
import dev.freshet.warehouse.jdbc.catalog.SqlFailures;
import dev.freshet.warehouse.jdbc.catalog.WritableTable;
import dev.freshet.warehouse.jdbc.dialect.DialectWriter;
import dev.freshet.warehouse.jdbc.dialect.JdbcTransaction;
import dev.freshet.warehouse.jdbc.dialect.WarehouseDatabase;
import dev.freshet.warehouse.jdbc.write.DeferredChanges.Kind;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Applies the changes of one transaction to one table.
 *
 * <p>Databases check constraints row by row, while a commit's changes need only fit together once all are made. So a
 * change that another row of the table blocks is not refused at once. It waits until the table's other changes are made.
 */
public final class PartWriter {
    /** Decides what becomes of a row that the database refuses. */
    public interface Policy {
        /** Returns false if the row is not dealt with, which fails the transaction. */
        boolean setAside(TableSpec table, RowPack row, Origin origin, SQLException why) throws SQLException;
    }

    private interface Step {
        void run() throws SQLException;
    }

    public static final Policy HALT = (table, row, origin, why) -> false;

    private static final int LONGEST_ROW_NAME = 200;
    /** Finding a blocked row takes several statements. Beyond this many, the rows around each wait with it. */
    private static final int MOST_ROWS_SINGLED_OUT = 64;
    /** The second is for a stand-in that happens to be the very value that another row wants. */
    private static final int VACATING_ROUNDS = 2;

    private final JdbcTransaction transaction;
    private final RefusalSearch search;
    private final WritableTable target;
    private final TableSpec table;
    private final DialectWriter writer;
    private final Policy policy;
    private final DeferredChanges blocked;
    private final Set<ByteBuffer> vacated = new HashSet<>();
    private final boolean hasOtherUniqueKeys;
    private boolean lastTurn;
    private int unwrittenRows;

    public PartWriter(JdbcTransaction transaction, RefusalSearch search, WritableTable target, Policy policy) {
        this.transaction = transaction;
        this.search = search;
        this.target = target;
        this.table = target.spec();
        this.writer = target.writer();
        this.policy = policy;
        this.blocked = new DeferredChanges(table);
        this.hasOtherUniqueKeys = !target.stored().isUniqueOnlyBy(table.key());
    }

    public WritableTable target() {
        return target;
    }

    /** Returns a number of rows that the table is now sure to hold. Call {@link #settle} after the last part. */
    public int write(Part part) {
        unwrittenRows = 0;
        naming(() -> {
            List.of(part.deletes(), part.upserts(), part.inserts()).forEach(blocked::supersede);
            apply(part);
        });
        return Math.max(0, part.upserts().size() + part.inserts().size() - unwrittenRows);
    }

    public boolean hasBlockedRows() {
        return !blocked.isEmpty();
    }

    /** For a transaction that has no deletes to come. */
    public void settle() {
        if (hasBlockedRows()) {
            settle(RowPack.empty(Part.keySchema(table)));
        }
    }

    /**
     * Writes the rows that wait, or refuses them. Going backwards settles a chain, in which each row wants the value of
     * the next. What is left then wants the value of another row that waits, or of one that is yet to be deleted.
     */
    public void settle(RowPack laterDeletes) {
        naming(() -> {
            retryBlocked();
            for (int round = 0; round < VACATING_ROUNDS && hasOtherUniqueKeys && hasBlockedRows(); round++) {
                vacate(laterDeletes);
                vacate(target.keysOf(blocked.toPart().upserts()));
                retryBlocked();
            }
            lastTurn = true;
            apply(blocked.drainBackwards());
            lastTurn = false;
        });
    }

    /** In a table that refers to itself, each turn may let another generation of rows through. */
    private void retryBlocked() throws SQLException {
        int before;
        do {
            before = blocked.size();
            apply(blocked.drainBackwards());
        } while (target.refersToItself() && blocked.size() < before);
    }

    private boolean mayWait(SQLException refusal) {
        WarehouseDatabase database = search.database();
        return !lastTurn
                && !table.key().isEmpty()
                && blocked.hasRoom()
                && ((hasOtherUniqueKeys && database.isDuplicate(refusal))
                        || (target.refersToItself() && database.breaksForeignKey(refusal)));
    }

    private void naming(Step step) {
        try {
            step.run();
        } catch (SQLException e) {
            throw SqlFailures.of(search.database(), SqlFailures.nameOf(table), e, WarehouseException.Kind.HALT);
        }
    }

    private void apply(Part part) throws SQLException {
        write(Kind.DELETE, writer::delete, part.deletes(), part.origins());
        write(Kind.UPSERT, writer::merge, part.upserts(), part.origins());
        if (target.mayHoldOtherKeys()) {
            write(Kind.UPSERT, writer::mergeNew, part.inserts(), part.origins());
        } else {
            write(Kind.INSERT, writer::insert, part.inserts(), part.origins());
        }
    }

    private void write(Kind kind, RefusalSearch.Write write, RowPack rows, Origins origins) throws SQLException {
        search.write(transaction, write, rows, (refused, why) -> {
            boolean singlesOut = target.refersToItself() || blocked.size() < MOST_ROWS_SINGLED_OUT;
            if (mayWait(why) && (refused.size() == 1 || !singlesOut)) {
                blocked.hold(kind, refused, origins);
            } else if (refused.size() == 1) {
                refuse(kind, refused, origins.get(refused.cause(0)), why);
            } else {
                return false;
            }
            unwrittenRows += refused.size();
            return true;
        });
        if (kind == Kind.UPSERT && !rows.isEmpty()) {
            writer.confirmUnaltered(transaction);
        }
    }

    private void vacate(RowPack keys) throws SQLException {
        List<ByteBuffer> encoded = WritableTable.encodedKeys(table, keys);
        int[] movable = IntStream.range(0, keys.size())
                .filter(row -> !search.isPinned(table.name(), encoded.get(row)))
                .toArray();
        if (movable.length > 0) {
            IntStream.of(movable).forEach(row -> vacated.add(encoded.get(row)));
            writer.vacate(transaction, keys.select(movable));
        }
    }

    /** As with any rejected update, the version that it replaces goes too, unless others have a stake in that row. */
    private void refuse(Kind kind, RowPack row, Origin origin, SQLException why) throws SQLException {
        if (kind == Kind.UPSERT && !target.stored().rowsAreShared()) {
            writer.withdraw(transaction, target.keysOf(row));
        } else {
            WritableTable.encodedKeys(table, row).stream()
                    .filter(vacated::contains)
                    .forEach(key -> search.pin(table.name(), key));
        }
        if (!policy.setAside(table, row, origin, why)) {
            String from = origin.name().isEmpty() ? "" : " from " + Messages.printable(origin.text());
            throw new WarehouseException(
                    WarehouseException.Kind.HALT,
                    SqlFailures.nameOf(table) + " refuses the row " + nameOf(row) + from + ": "
                            + WarehouseDatabase.reason(why) + "; mend the table, or give it `on_refusal: reject`",
                    why);
        }
    }

    private String nameOf(RowPack row) {
        String json = JsonFormatter.format(table.key().isEmpty() ? row : target.keysOf(row), 0);
        return json.length() <= LONGEST_ROW_NAME ? json : json.substring(0, LONGEST_ROW_NAME) + "...";
    }
}
