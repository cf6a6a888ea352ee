package dev.freshet.engine.expr.vector;

/** Takes the rows that fail, each with its reason. */
@FunctionalInterface
public interface FailureSink {
    FailureSink IGNORED = (row, reason) -> {};

    void add(int row, String reason);
}
