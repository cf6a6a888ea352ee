package dev.freshet.adsa.simulation;

/** What can go wrong, and about how rarely it does where it can. */
enum Fault {
    CRASH(200),
    /** A process dies at one of its next few writes, renames, deletions or syncs. */
    CRASH_AT_DISK_OPERATION(200),
    /** The staging area dies just before or after it saves or removes a checkpoint, with a trim perhaps still queued. */
    CRASH_AT_CHECKPOINT(30),
    /** The staging area dies while a call of its is on the way, or the reply is. */
    CRASH_IN_CALL(50),
    /** A crash also loses or tears what was not synced. */
    POWER_CUT(3),
    FULL_DISK(300),
    FAILED_SYNC(300),
    CUT_CONNECTION(60),
    /** What was sent on a connection that has ended still reaches the log. */
    LATE_BLOCKS(2),
    SERVICES_CRASH(150),
    OUTAGE(150),
    LOST_REQUEST(30),
    LOST_REPLY(30),
    /** A request that its caller gave up on, or did not outlive, arrives after all. */
    LATE_CALL(3),
    ROLLBACK(20),
    /** The database commits, and the table services do not hear of it. */
    LOST_COMMIT_REPLY(20);

    final int oneIn;

    Fault(int oneIn) {
        this.oneIn = oneIn;
    }
}
