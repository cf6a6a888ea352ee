package dev.freshet.queueing.flow;

/** A place in a flow where rows wait, named after its source, step or group. */
public record QueueId(Kind kind, String name) {
    public static final QueueId LOG = new QueueId(Kind.LOG, "log");
    /**
     * The workers that all steps share. They can be the bottleneck, but the rows that wait for one are counted at their
     * steps.
     */
    public static final QueueId WORKERS = new QueueId(Kind.WORKERS, "workers");

    public enum Kind {
        BATCHER,
        SPOOL,
        LOG,
        STEP,
        WORKERS,
        GROUP
    }

    public static QueueId batcher(String source) {
        return new QueueId(Kind.BATCHER, source);
    }

    public static QueueId spool(String source) {
        return new QueueId(Kind.SPOOL, source);
    }

    public static QueueId step(String name) {
        return new QueueId(Kind.STEP, name);
    }

    public static QueueId group(String name) {
        return new QueueId(Kind.GROUP, name);
    }
}
