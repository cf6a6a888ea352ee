package dev.freshet.adsa.simulation;

import dev.freshet.warehouse.Claim;
import dev.freshet.warehouse.Commit;
import dev.freshet.warehouse.CommitResult;
import dev.freshet.warehouse.Part;
import dev.freshet.warehouse.Warehouse;
import dev.freshet.warehouse.WarehouseException;
import java.util.stream.StreamSupport;

/** Breaks some transactions off, loses the replies to others, and shows the oracle what each has left. */
final class WatchedWarehouse extends WritesOnly {
    private final Warehouse database;
    private final Chance chance;
    private final Oracle oracle;

    WatchedWarehouse(Warehouse database, Chance chance, Oracle oracle) {
        this.database = database;
        this.chance = chance;
        this.oracle = oracle;
    }

    @Override
    public Claim claim(String group, String logId, long logEnd) {
        return database.claim(group, logId, logEnd);
    }

    @Override
    public CommitResult commit(Commit commit, Iterable<Part> parts) {
        CommitResult result;
        try {
            result = database.commit(
                    commit,
                    () -> StreamSupport.stream(parts.spliterator(), false)
                            .map(part -> unless(Fault.ROLLBACK, part))
                            .iterator());
        } catch (WarehouseException failure) {
            oracle.check(commit.group());
            throw failure;
        }
        oracle.committed(commit);
        return unless(Fault.LOST_COMMIT_REPLY, result);
    }

    private <T> T unless(Fault fault, T value) {
        if (chance.strikes(fault)) {
            throw new WarehouseException(WarehouseException.Kind.OUTAGE, "the database's connection was lost");
        }
        return value;
    }
}
