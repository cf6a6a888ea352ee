package dev.freshet.adsa.simulation;

/** A broken promise to the user, as opposed to a part that stops or throws. Its message starts with its kind. */
final class Violation extends AssertionError {
    enum Kind {
        LOST,
        DOUBLED,
        /** A row that no prefix of the history gives. */
        WRONG,
        /** Part of a source transaction. */
        TORN,
        STUCK
    }

    Violation(Kind kind, String finding) {
        super(kind + ": " + finding);
    }
}
