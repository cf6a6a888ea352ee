package dev.freshet.connectors.resend;

/** How a changed file's rows stand to those that were sent. */
public sealed interface AlignmentResult permits AlignmentResult.Difference, MendPlan {
    /** A loaded row was changed, moved or removed, or a row was put between two. {@code row} counts the old ones from 1. */
    record Difference(long row) implements AlignmentResult {}
}
