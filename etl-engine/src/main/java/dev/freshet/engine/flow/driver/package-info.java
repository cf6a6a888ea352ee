/**
 * Runs one operator. {@code OperatorDriver} makes the calls on it, a bounded piece at a time, and the
 * {@code OutputCollector} turns what it emits into elements of a queue. A flow's task drives it between two queues. A
 * change of plan and the Flink runner use a {@code StepRun}, which they get from a {@code StoredStep}.
 *
 * <p>{@code RejectTrackingOperator} wraps the operator, and keeps the rows that it rejects in {@code StandingRejects}.
 * They stay there until they are taken back, or until the {@code RejectReplayer} feeds them in again.
 */
@NullMarked
package dev.freshet.engine.flow.driver;

import org.jspecify.annotations.NullMarked;
