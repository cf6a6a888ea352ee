package dev.freshet.adsa.meter;

/** What is tallied, as pairs (x, y). Times are in seconds. Saved fits know these by name. */
public enum TalliedFigure {
    /** For each slice of time: its length, and the senders that were heard in it. */
    SLICE,
    /** For each slice: 1, and the cores of the machine. */
    CORES,
    /** For each block: its rows, and 0. */
    BLOCK,
    /** For each block whose rows say when they were made: its rows, and the distinct times among them. */
    BURSTS,
    /** For the same blocks: the rows, and their mean age when they were staged. */
    AT_SENDER,
    /** For each fsync of the log: its bytes, and its time. */
    SYNC,
    /** For each block: its rows, and the time from its staging until the engine took it. */
    IN_LOG,
    /** For each step and block: the rows in, and the time that they kept a worker. */
    WORK,
    /** The logarithms of the same, with the time in nanoseconds. */
    LOG_WORK,
    /** For each step and block: the rows in, and the rows out. */
    OUTPUT,
    /** For each step and slice: 1, and the integral of the rows at the step. */
    AT_STEP,
    /** For each group and block: the source's rows, and the time from the intake to the group's loader. */
    IN_ENGINE,
    /** For each group and commit: its rows, and the time from when it could begin until it ended. */
    COMMIT,
    /** For each group and commit: its rows, and the net changes that they came to. */
    WRITTEN,
    /** For each group and block: the rows that the loader got, and how long it had them. */
    IN_LOADER,
    /** For each group and block: the source's rows, and their mean age at the commit. */
    AGE
}
