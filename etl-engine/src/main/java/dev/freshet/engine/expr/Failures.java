package dev.freshet.engine.expr;

/** Where the rows go that have no value. */
@FunctionalInterface
interface Failures {
    Failures IGNORED = (row, reason) -> {};

    void add(int row, String reason);
}
