/**
 * Seeded discrete-event simulation, for what the formulas only approximate or cannot say. It uses none of them.
 *
 * <p>{@link dev.freshet.queueing.simulation.Simulator} is the entry point. A {@code NetworkRun} simulates stations and
 * networks by counting jobs. A {@code FlowRun} follows each {@code SimulatedBlock} from its {@code SimulatedRegulator}
 * through the log, the {@code WorkerPool} and a loader; the log and the loaders are each a
 * {@code SimulatedBatchServer}, and an {@code EventScheduler} drives them all. Both kinds of run keep their events in
 * an {@code EventCalendar}, and draw from {@code RandomVariates}.
 */
@NullMarked
package dev.freshet.queueing.simulation;

import org.jspecify.annotations.NullMarked;
