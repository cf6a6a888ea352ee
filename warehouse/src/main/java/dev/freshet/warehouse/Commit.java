package dev.freshet.warehouse;

/**
 * One step of a group through the log: it holds everything through {@code from}, and afterwards through {@code to}.
 *
 * @param to greater than {@code from}
 * @param fence from the group's {@link Claim}
 * @param stagedMicros when position {@code to} was staged
 */
public record Commit(String group, String logId, long from, long to, long fence, long stagedMicros) {
    public Commit {
        // A commit that left the position where it was could not be told from its own repetition.
        if (to <= from) {
            throw new IllegalArgumentException("a commit moves forward, not from " + from + " to " + to);
        }
    }
}
