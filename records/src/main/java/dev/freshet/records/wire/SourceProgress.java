package dev.freshet.records.wire;

import java.util.OptionalLong;

/**
 * What a sender says of one source.
 *
 * @param throughNanos everything that the source committed before this moment is staged. An agent leaves it out until
 *     it has read the source once, and a sender of blocks leaves it out to say that its spool has no backlog any more
 * @param stall why the source makes no progress, or empty
 */
public record SourceProgress(String source, OptionalLong throughNanos, String stall) {
    private static final int MAX_STALL_CHARS = 560;

    public SourceProgress {
        stall = stall.substring(0, Math.min(stall.length(), MAX_STALL_CHARS));
    }

    /** The same by a clock that is this far ahead. */
    public SourceProgress shiftedBy(long nanos) {
        return throughNanos.isEmpty()
                ? this
                : new SourceProgress(source, OptionalLong.of(throughNanos.getAsLong() + nanos), stall);
    }
}
