/**
 * Moving from one plan to another. {@link dev.freshet.engine.change.safety.PlanChange} works out from the two plans alone what
 * stays valid, and where the rows for the rest can be had; {@link dev.freshet.engine.change.backfill.Backfill} carries that out.
 */
@NullMarked
package dev.freshet.engine.change.safety;

import org.jspecify.annotations.NullMarked;
