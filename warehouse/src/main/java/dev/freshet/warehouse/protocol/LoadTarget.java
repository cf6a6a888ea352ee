package dev.freshet.warehouse.protocol;

import dev.freshet.warehouse.Claim;
import dev.freshet.warehouse.Commit;
import dev.freshet.warehouse.CommitResult;
import dev.freshet.warehouse.WarehouseException;
import dev.freshet.warehouse.part.PendingPart;
import java.util.Map;
import java.util.Optional;

/** What a loader writes to. Every call may be repeated, and fails with a {@link WarehouseException}. */
public interface LoadTarget {
    /** Makes the caller the group's only writer, if both ends mean the same tables. */
    Claim claim(ClaimRequest request);

    /** Hands over one part, which waits for its commit. The caller keeps it readable until then. */
    void stage(PartId id, PendingPart part);

    /**
     * Writes the staged parts and moves the group's position, in one transaction.
     *
     * @param parts how many parts each table has, in the order in which the tables are written
     * @return empty if parts are missing, in which case nothing was tried
     */
    Optional<CommitResult> commit(Commit commit, Map<String, Integer> parts);
}
