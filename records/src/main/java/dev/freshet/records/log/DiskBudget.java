package dev.freshet.records.log;

/**
 * How much of a disk each kind of writer may fill. Each leaves room for the kinds before it, whose progress is what frees
 * the disk again.
 */
public enum DiskBudget {
    /** Work that cannot finish without the disk, such as a commit or a sort. */
    WORK(0),
    /** A log. It leaves room for new heads, and for whatever must be written before it can be trimmed. */
    LOG(64 << 20),
    /** Rows that wait for a slow loader. They could wait in the log instead. */
    BACKLOG(128 << 20);

    private final long reserveBytes;

    DiskBudget(long reserveBytes) {
        this.reserveBytes = reserveBytes;
    }

    /** What such a writer leaves free. */
    public long reserveBytes() {
        return reserveBytes;
    }
}
