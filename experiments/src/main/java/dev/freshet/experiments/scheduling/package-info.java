/** Experiments on the engine's queues and scheduling policies, in one process and with no warehouse. */
@NullMarked
package dev.freshet.experiments.scheduling;

import org.jspecify.annotations.NullMarked;
