/**
 * The path of a row from its source to the warehouse, as queues. A {@link dev.freshet.queueing.flow.Flow} describes it,
 * and a {@link dev.freshet.queueing.flow.Forecast} says how it will behave. Times are in seconds.
 *
 * <pre>
 * source ─▶ batcher ─▶ spool ─┐                           ┌─▶ commit group
 *                             ├─▶ log ─▶ steps on workers ┤
 * source ─▶ batcher ─▶ spool ─┘                           └─▶ commit group
 * </pre>
 *
 * <p>{@code FlowTraffic} works out the {@code BlockStream} that reaches each queue. A {@code DelayModel}, which is
 * either {@code JacksonDelays} or {@code RefinedDelays}, gives the time spent at each, and {@code PathDelays} adds those
 * times up along a row's path.
 */
@NullMarked
package dev.freshet.queueing.flow;

import org.jspecify.annotations.NullMarked;
