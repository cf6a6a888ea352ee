/** Compares the update scheduler's policies, in simulation and live, and measures what scheduling costs. */
@NullMarked
package dev.freshet.experiments.updates;

import org.jspecify.annotations.NullMarked;
