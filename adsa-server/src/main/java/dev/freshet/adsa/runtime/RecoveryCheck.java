package dev.freshet.adsa.runtime;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.warehouse.Claim;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.function.LongUnaryOperator;

/**
 * Decides where a restart begins, or that log, checkpoints and warehouse do not fit together.
 *
 * @param firstPosition the oldest entry that the log still has
 * @param lastPosition its newest
 * @param stagedMicros gives the time of an entry between the two
 */
record RecoveryCheck(long firstPosition, long lastPosition, LongUnaryOperator stagedMicros) {
    private static final String START_OVER = ", or load again with a new --data-dir into an empty warehouse";

    /** The newest checkpoint that no group is behind; 0 to start with no state. */
    long startPosition(NavigableSet<Long> checkpoints, Map<String, Claim> groups) {
        // A checkpoint goes only once the warehouse has passed a later one.
        long oldestNeeded = Math.max(firstPosition - 1, checkpoints.isEmpty() ? 0 : checkpoints.first());
        groups.forEach((group, claim) -> requireFit(group, claim, oldestNeeded));
        long slowest = groups.values().stream().mapToLong(Claim::position).min().orElse(0);
        long start = Objects.requireNonNullElse(checkpoints.floor(slowest), 0L);
        if (start < firstPosition - 1) {
            throw new FreshetException(
                    Fault.INTEGRITY,
                    "the data folder has lost its checkpoint; restore the whole folder from one copy" + START_OVER);
        }
        return start;
    }

    /** The last position whose results are in any checkpoint or group. */
    static long furthestKept(NavigableSet<Long> checkpoints, Map<String, Claim> groups) {
        long loaded = groups.values().stream().mapToLong(Claim::position).max().orElse(0);
        return checkpoints.isEmpty() ? loaded : Math.max(loaded, checkpoints.last());
    }

    /** When the oldest entry that the log has was staged; zero if it has none. */
    long oldestStagedMicros() {
        return firstPosition <= lastPosition ? stagedMicros.applyAsLong(firstPosition) : 0;
    }

    private void requireFit(String group, Claim claim, long oldestNeeded) {
        String standing = "the warehouse has group " + group + " at log position " + claim.position();
        if (claim.position() > lastPosition) {
            throw new FreshetException(
                    Fault.INTEGRITY,
                    standing + ", but the log ends at " + lastPosition
                            + ": the data folder is an older copy; start with the current one" + START_OVER);
        } else if (claim.position() < oldestNeeded) {
            throw new FreshetException(
                    Fault.INTEGRITY,
                    standing + ", but had it at " + oldestNeeded
                            + " before: it was wiped or restored, or is another one; "
                            + "use the current warehouse, or restore the data folder from the same backup"
                            + START_OVER);
        } else if (claim.position() >= firstPosition
                && stagedMicros.applyAsLong(claim.position()) != claim.stagedMicros()) {
            // Copies of a data folder share the log's id, but what each logs afterwards is staged at other times.
            throw new FreshetException(
                    Fault.INTEGRITY,
                    standing + ", written by another copy of this data folder; start with that copy" + START_OVER);
        }
    }
}
