package dev.freshet.warehouse.jdbc.write;

import dev.freshet.records.block.Origin;
import dev.freshet.records.block.Reject;
import dev.freshet.records.pack.JsonFormatter;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.warehouse.Commit;
import dev.freshet.warehouse.CommitResult;
import dev.freshet.warehouse.Part;
import dev.freshet.warehouse.RejectsTable;
import dev.freshet.warehouse.jdbc.catalog.WritableTable;
import dev.freshet.warehouse.jdbc.dialect.JdbcTransaction;
import dev.freshet.warehouse.jdbc.dialect.RowTooLargeException;
import dev.freshet.warehouse.jdbc.dialect.WarehouseDatabase;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Predicate;

/** Turns the refused rows of one commit into rejects, where that is allowed. */
public final class RefusedRows implements PartWriter.Policy {
    private final String pipeline;
    private final Commit commit;
    private final Predicate<String> inGroup;
    private final List<Reject> pending = new ArrayList<>();
    private final Map<Long, Long> countByPosition = new HashMap<>();
    private int count;

    public RefusedRows(String pipeline, Commit commit, Predicate<String> inGroup) {
        this.inGroup = inGroup;
        this.pipeline = pipeline;
        this.commit = commit;
    }

    /** The policy of the rejects' own table: a reject that is too large for the server is stored in part. */
    public static PartWriter.Policy shortening(JdbcTransaction transaction, WritableTable rejects) {
        return (table, row, origin, why) -> {
            if (!(why instanceof RowTooLargeException tooLarge)) {
                return false;
            }
            // Three texts are cut, and escaping may double each.
            rejects.writer().insert(transaction, RejectsTable.shorten(row, tooLarge.limitBytes() / 8));
            return true;
        };
    }

    /** A row that is too large to send is past a limit, like any value that does not fit, and never halts. */
    @Override
    public boolean setAside(TableSpec table, RowPack row, Origin origin, SQLException why) {
        if (table.onRefusal() == TableSpec.OnRefusal.HALT && !(why instanceof RowTooLargeException)) {
            return false;
        }
        long position = origin.position() > commit.from() ? Math.min(origin.position(), commit.to()) : commit.to();
        countByPosition.merge(position, 1L, Long::sum);
        pending.add(new Reject(
                position,
                table.name(),
                count++,
                commit.stagedMicros(),
                origin.text(),
                WarehouseDatabase.reason(why),
                JsonFormatter.format(row, 0)));
        return true;
    }

    public int count() {
        return count;
    }

    public CommitResult result() {
        return new CommitResult(countByPosition);
    }

    /** The result of the commit if it was made before, and refused so many rows. Their rejects tell where they stood. */
    public CommitResult recall(JdbcTransaction transaction, long refusedRows) throws SQLException {
        if (refusedRows > 0) {
            transaction
                    .list(
                            "SELECT id, position, step, number FROM " + RejectsTable.TABLE.name()
                                    + " WHERE pipeline = ? AND position > ? AND position <= ?",
                            this::positionIfOwn,
                            pipeline,
                            commit.from(),
                            commit.to())
                    .forEach(own -> own.ifPresent(position -> countByPosition.merge(position, 1L, Long::sum)));
        }
        return result();
    }

    public boolean hasPending() {
        return !pending.isEmpty();
    }

    /** The rejects since the last call. */
    public Part drain() {
        Part part = RejectsTable.part(pipeline, idScope(), pending);
        pending.clear();
        return part;
    }

    private OptionalLong positionIfOwn(ResultSet reject) throws SQLException {
        long position = reject.getLong(2);
        String table = reject.getString(3);
        boolean own = inGroup.test(table)
                && reject.getString(1).equals(RejectsTable.id(pipeline, idScope(), position, table, reject.getInt(4)));
        return own ? OptionalLong.of(position) : OptionalLong.empty();
    }

    /** The engine numbers its own rejects at the same positions, perhaps under the same name; the ids must differ. */
    private String idScope() {
        return commit.logId() + " in the warehouse";
    }
}
