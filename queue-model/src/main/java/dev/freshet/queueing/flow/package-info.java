/**
 * The way of a row from its source to the warehouse, as queues. A {@link dev.freshet.queueing.flow.Flow} describes it,
 * and a {@link dev.freshet.queueing.flow.Forecast} says how it will behave. Times are in seconds.
 *
 * <pre>
 * source ─▶ batcher ─▶ spool ─┐                           ┌─▶ commit group
 *                             ├─▶ log ─▶ steps on workers ┤
 * source ─▶ batcher ─▶ spool ─┘                           └─▶ commit group
 * </pre>
 */
@NullMarked
package dev.freshet.queueing.flow;

import org.jspecify.annotations.NullMarked;
