package dev.freshet.warehouse.load;

import dev.freshet.warehouse.CommitResult;

/**
 * A commit that the warehouse has made.
 *
 * @param stagedMicros when {@code position} was staged
 * @param oldestStagedMicros when the commit's first source transaction was: the one that waited longest
 * @param rows the additions and retractions that the loader was given
 * @param writtenRows the net changes that they came to
 * @param rejects the rejects that the loader was given
 * @param commitNanos how long the successful call took
 */
public record LoadedCommit(
        long position,
        long stagedMicros,
        long oldestStagedMicros,
        long rows,
        long writtenRows,
        long rejects,
        CommitResult result,
        long commitNanos) {
    /** The rows that the database refused, and stored as rejects. */
    public long refusedRows() {
        return result.refusedRows();
    }
}
