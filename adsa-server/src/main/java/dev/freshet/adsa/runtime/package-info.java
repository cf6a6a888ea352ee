/**
 * One plan at work behind the log. {@code PlanAssembly} asks {@code RecoveryCheck} where to start, restores that
 * checkpoint, and wires the flow to each group's {@code GroupOutlet}, which withholds what the warehouse already
 * has. {@code PlanRuntime} gives that assembly its threads, its {@code GroupLoaders} and its {@code AlertRuntime}.
 *
 * <p>{@code LoadProgress} tells the log how far the slowest group has come, and {@code Checkpointer} saves the
 * state and trims the log behind it. {@code RejectLimitGate} and {@code OutboxGate} hold rows back. {@code
 * PlanMaintenance} brings all of these to one position for a replay, a reconciliation or a change of plan.
 */
@NullMarked
package dev.freshet.adsa.runtime;

import org.jspecify.annotations.NullMarked;
