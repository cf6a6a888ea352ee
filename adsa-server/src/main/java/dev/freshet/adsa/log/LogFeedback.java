package dev.freshet.adsa.log;

/**
 * What the loaders and the checkpointer report back to the log. Reports take effect in order, but after the call
 * returns.
 */
public interface LogFeedback {
    /** The newest durable entry, which always ends a transaction; 0 in a new log. */
    long lastPosition();

    /** Adds to the rows rejected at a position. Call it before {@link #loadedThrough} passes there. */
    void rejected(long position, long count);

    /** Says that the warehouse has all through this position, which senders then hear. Say it again after a start. */
    void loadedThrough(long position);

    /** Lets the entries through this position go, a segment at a time. They count as loaded. */
    void trimThrough(long position);

    /** Whether senders need, now or soon, the room that a checkpoint and a trim would free. */
    boolean isNearlyFull();
}
