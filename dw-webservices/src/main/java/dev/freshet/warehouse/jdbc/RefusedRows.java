package dev.freshet.warehouse.jdbc;

import dev.freshet.records.block.Reject;
import dev.freshet.records.pack.JsonFormatter;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.warehouse.Commit;
import dev.freshet.warehouse.Part;
import dev.freshet.warehouse.Rejects;
import dev.freshet.warehouse.jdbc.dialect.Database;
import dev.freshet.warehouse.jdbc.dialect.RowTooLargeException;
import dev.freshet.warehouse.jdbc.dialect.Transaction;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Turns the refused rows of one commit into rejects, where that is allowed. */
final class RefusedRows implements PartWriter.Policy {
    private final String pipeline;
    private final Commit commit;
    private final List<Reject> pending = new ArrayList<>();
    private int count;

    RefusedRows(String pipeline, Commit commit) {
        this.pipeline = pipeline;
        this.commit = commit;
    }

    /** The policy of the rejects' own table: a reject that is too large for the server is stored in part. */
    static PartWriter.Policy shortening(Transaction transaction, Target rejects) {
        return (table, row, why) -> {
            if (!(why instanceof RowTooLargeException tooLarge)) {
                return false;
            }
            // Three texts are cut, and escaping may double each.
            rejects.writer().insert(transaction, Rejects.shorten(row, tooLarge.limitBytes() / 8));
            return true;
        };
    }

    /** A row that is too large to send is past a limit, like any value that does not fit, and never halts. */
    @Override
    public boolean setAside(TableSpec table, RowPack row, SQLException why) {
        if (table.onRefusal() == TableSpec.OnRefusal.HALT && !(why instanceof RowTooLargeException)) {
            return false;
        }
        pending.add(new Reject(
                commit.to(),
                table.name(),
                count++,
                commit.stagedMicros(),
                "",
                Database.reason(why),
                JsonFormatter.format(row, 0)));
        return true;
    }

    int count() {
        return count;
    }

    boolean hasPending() {
        return !pending.isEmpty();
    }

    /** The rejects since the last call. */
    Part drain() {
        // The engine numbers its own rejects at this position, perhaps under the same name; the ids must differ.
        Part part = Rejects.part(pipeline, commit.logId() + " in the warehouse", pending);
        pending.clear();
        return part;
    }
}
