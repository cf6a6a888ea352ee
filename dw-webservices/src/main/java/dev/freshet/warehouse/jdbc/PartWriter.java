package dev.freshet.warehouse.jdbc;

import dev.freshet.records.pack.JsonFormatter;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.warehouse.Part;
import dev.freshet.warehouse.WarehouseException;
import dev.freshet.warehouse.jdbc.dialect.Database;
import dev.freshet.warehouse.jdbc.dialect.TableWriter;
import dev.freshet.warehouse.jdbc.dialect.Transaction;
import java.sql.SQLException;

/** Applies one part to its table, by the fastest means that cannot harm another row. */
final class PartWriter {
    /** Decides what becomes of a row that the database refuses. */
    interface Policy {
        /** Returns false if the row is not dealt with, which fails the transaction. */
        boolean setAside(TableSpec table, RowPack row, SQLException why) throws SQLException;
    }

    static final Policy HALT = (table, row, why) -> false;

    private static final int LONGEST_ROW_NAME = 200;

    private final Transaction transaction;
    private final RefusalSearch search;
    private final Target target;
    private final TableWriter writer;
    private final Policy policy;
    private int refusedRows;

    PartWriter(Transaction transaction, RefusalSearch search, Target target, Policy policy) {
        this.transaction = transaction;
        this.search = search;
        this.target = target;
        this.writer = target.writer();
        this.policy = policy;
    }

    /** Returns a number of rows that the table is now sure to hold. */
    int write(Part part) {
        try {
            write(writer::delete, part.deletes());
            upsert(part.upserts());
            if (target.mayHoldOtherKeys()) {
                upsert(part.inserts());
            } else {
                write(writer::insert, part.inserts());
            }
            return Math.max(0, part.upserts().size() + part.inserts().size() - refusedRows);
        } catch (SQLException e) {
            throw Failures.of(search.database(), Failures.nameOf(target.spec()), e, WarehouseException.Kind.HALT);
        }
    }

    private void upsert(RowPack rows) throws SQLException {
        if (rows.isEmpty()) {
            return;
        }
        if (writer.canMerge()) {
            search.write(transaction, writer::merge, rows, this::refuseAndWithdraw);
        } else if (target.stored().rowsAreShared()) {
            // Updates go first, since they may free the unique values that new rows take.
            write(writer::updatePresent, rows);
            write(writer::insertAbsent, rows);
        } else {
            // With all the old versions gone, unique values can move between rows in any pattern.
            write(writer::delete, target.keysOf(rows));
            write(writer::insert, rows);
        }
        writer.confirmUnaltered(transaction);
    }

    private void write(RefusalSearch.Write write, RowPack rows) throws SQLException {
        search.write(transaction, write, rows, this::refuse);
    }

    /** As with any rejected update, the version that it replaces goes too, unless others have a stake in that row. */
    private void refuseAndWithdraw(RowPack row, SQLException why) throws SQLException {
        if (!target.stored().rowsAreShared()) {
            writer.delete(transaction, target.keysOf(row));
        }
        refuse(row, why);
    }

    private void refuse(RowPack row, SQLException why) throws SQLException {
        if (!policy.setAside(target.spec(), row, why)) {
            throw new WarehouseException(
                    WarehouseException.Kind.HALT,
                    Failures.nameOf(target.spec()) + " refuses the row " + nameOf(row) + ": " + Database.reason(why)
                            + "; mend the table, or give it `on_refusal: reject`",
                    why);
        }
        refusedRows++;
    }

    private String nameOf(RowPack row) {
        String json = JsonFormatter.format(target.spec().key().isEmpty() ? row : target.keysOf(row), 0);
        return json.length() <= LONGEST_ROW_NAME ? json : json.substring(0, LONGEST_ROW_NAME) + "...";
    }
}
