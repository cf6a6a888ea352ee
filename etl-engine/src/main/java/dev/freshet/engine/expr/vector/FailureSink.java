package dev.freshet.engine.expr.vector;

/** Where the rows go that have no value. */
@FunctionalInterface
public interface FailureSink {
    FailureSink IGNORED = (row, reason) -> {};

    void add(int row, String reason);
}
