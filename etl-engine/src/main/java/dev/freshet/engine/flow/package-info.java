/** A plan at work: operators joined by queues, and the scheduler that runs them on a pool of workers. */
@NullMarked
package dev.freshet.engine.flow;

import org.jspecify.annotations.NullMarked;
