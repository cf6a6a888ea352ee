package dev.freshet.regulator;

/** What a commit does when the spool has reached its bound, or its disk is nearly full. */
public enum WhenFull {
    /** Waits until the staging area has taken enough. */
    BLOCK,
    /** Throws {@link SpoolFullException}. */
    THROW
}
