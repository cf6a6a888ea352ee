/**
 * Runs a plan offline: changes go in, and each table's final rows come out.
 *
 * <p>{@code BatchRunner} builds the same flow as the service does, with a {@code BatchInlet} in place of the log and a
 * {@code BatchOutlet} in place of the loaders. Where a step has an algorithm that needs all its input first, a
 * {@code BlockingOperatorAdapter} runs that. The results go to the caller's {@code BatchOutput}.
 */
@NullMarked
package dev.freshet.engine.batch;

import org.jspecify.annotations.NullMarked;
