package dev.freshet.adsa.log;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The log's size and free room, and the lag of its senders.
 *
 * @param appendedBytes since the process started
 * @param roomBytes what more would fit both the log's bound and its disk
 * @param holdingBack whether senders wait for room
 * @param lag how long the oldest block that is not loaded has waited
 * @param senders those that matter most: the connected, then the lagging, then the most recent
 * @param knownSenders all of them, which may be more
 */
public record LogStatus(
        long bytes,
        long appendedBytes,
        long roomBytes,
        boolean holdingBack,
        Duration lag,
        List<SenderStatus> senders,
        int knownSenders) {
    static final int MOST_SENDERS = 100;

    /**
     * One sender, as far as the service can tell. What still lies in its spool, only the sender knows.
     *
     * @param lag how long its oldest block that is not loaded has waited
     * @param idle since its last block; null if the log no longer holds one
     */
    public record SenderStatus(
            String name,
            boolean connected,
            long stagedBlocks,
            long loadedBlocks,
            Duration lag,
            @Nullable Duration idle) {}
}
