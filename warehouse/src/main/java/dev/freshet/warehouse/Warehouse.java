package dev.freshet.warehouse;

import dev.freshet.records.pack.RowPack;

/**
 * One pipeline's tables in a database. Any thread may call it, and different groups commit side by side.
 *
 * <p>No method retries or waits out an outage. A failure is a {@link WarehouseException}, whose kind says what the
 * caller should do; every method is safe to call again after one.
 */
public interface Warehouse extends AutoCloseable {
    /**
     * Becomes the group's only writer: creates or checks its tables, takes a new fence, and reads its position. The
     * read waits for a commit in flight, so the answer is never stale.
     *
     * <p>A group that another log has written is refused, and so is a log that ends before what any group has. Neither
     * takes a fence, so a staging area that is started by mistake does not stop the rightful one.
     *
     * @param logEnd the last position in the claimant's log
     */
    Claim claim(String group, String logId, long logEnd);

    /**
     * The one transaction. It moves the group's position first, on condition that the position is still {@code from}
     * and the fence still stands; then it writes the parts in order. A commit that has already happened, and is the
     * group's latest, reports success and writes nothing.
     *
     * @param parts of the group's tables and of {@link RejectsTable#TABLE}; none, to move only the position. They are read
     *     one at a time, perhaps more than once, and whatever the iterator throws rolls the transaction back
     */
    CommitResult commit(Commit commit, Iterable<Part> parts);

    /**
     * Adds rows to an {@code open} table, or replaces them by key, in a transaction of their own. A row that the
     * database refuses fails the whole request.
     *
     * @return false if the table has already had a request of this id, in which case nothing is written
     */
    boolean append(String table, String requestId, RowPack rows);

    /**
     * Runs one statement that only reads. A mistake in it is a plain {@link dev.freshet.records.FreshetException}.
     * Whatever the sink throws ends the query.
     */
    void query(String sql, ResultSink sink);

    /** Lists this pipeline's rows of {@link RejectsTable#TABLE}, oldest first, less the replayed and discarded. */
    void rejects(ResultSink sink);

    /** Lists the time, step, origin and reason of the newest 50 rejects that still wait, with long texts cut. */
    void newestRejects(ResultSink sink);

    WarehouseViews views();

    /** Makes the refreshes in flight fail, and all later ones, so that a stop need not wait for a slow view. */
    default void cancelRefreshes() {}

    /** One line for the user, with no secrets: which database this is, and how rows are written to it. */
    String description();

    @Override
    void close();
}
