/**
 * A plan at work. {@code TaskGraphBuilder} turns it into tasks that are joined by a {@code PackQueue} each: one
 * {@code IntakeTask} that reads log entries from a {@code FlowInlet}, an {@code OperatorTask} for each node, and an
 * {@code OutletTask} for each commit group, which writes to a {@code FlowOutlet}.
 *
 * <p>{@code TaskScheduler} picks the next task by a {@code SchedulingPolicy}, and keeps {@code QueueMemory} within its
 * budget. It has no threads. {@code Dataflow} owns the workers and the one lock, and is where callers start.
 */
@NullMarked
package dev.freshet.engine.flow;

import org.jspecify.annotations.NullMarked;
