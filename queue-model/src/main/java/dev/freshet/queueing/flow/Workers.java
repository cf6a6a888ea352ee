package dev.freshet.queueing.flow;

import dev.freshet.queueing.internal.Require;

/**
 * The threads that all steps share.
 *
 * @param handOffSeconds from a block's being ready for a step until an idle worker would have begun it
 */
public record Workers(int count, double handOffSeconds) {
    public Workers {
        Require.atLeast("the number of workers", count, 1);
        Require.atLeast("the hand-off delay", handOffSeconds, 0);
    }
}
