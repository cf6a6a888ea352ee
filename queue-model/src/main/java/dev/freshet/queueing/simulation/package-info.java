/** Seeded discrete-event simulation, for what the formulas only approximate or cannot say. It uses none of them. */
@NullMarked
package dev.freshet.queueing.simulation;

import org.jspecify.annotations.NullMarked;
