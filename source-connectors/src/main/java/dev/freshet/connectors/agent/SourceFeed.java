package dev.freshet.connectors.agent;

import dev.freshet.records.block.Block;
import dev.freshet.records.block.Changes;
import java.util.List;
import java.util.Optional;

/**
 * A connector's channel to the staging area, which stores each cursor together with the changes that led to it. One
 * thread uses it.
 */
public interface SourceFeed extends AutoCloseable {
    /** The cursor last sent, by this run or an earlier one. */
    Optional<String> cursor();

    /**
     * Sends whole transactions, or the end of one that began with fragments.
     *
     * @param changes at most one for each source, and perhaps none
     * @param cursor at most {@link Block#MAX_CURSOR_BYTES}
     */
    void send(List<Changes> changes, String cursor) throws InterruptedException;

    /** Sends a part of a transaction too large for a block. It counts only once {@link #send} has ended it. */
    void sendFragment(List<Changes> changes) throws InterruptedException;

    /** Waits until all that was sent is durable, so that the source may forget it. */
    void awaitStaged() throws InterruptedException;

    /** Throws if the staging area has refused a block or stays out of reach. Call it while there is nothing to send. */
    void requireAlive() throws InterruptedException;

    /** Hangs up at once. What is not staged by then is read again by the next run. */
    @Override
    void close();
}
