package dev.freshet.warehouse;

/**
 * The right to write a group, and where the group stands.
 *
 * @param fence to be shown at each commit; it stands until the group's next claim
 * @param position the group holds everything through this log position; {@link #START} before its first commit
 * @param stagedMicros when that position was staged; zero before the first commit
 */
public record Claim(long fence, long position, long stagedMicros) {
    public static final long START = 0;
}
