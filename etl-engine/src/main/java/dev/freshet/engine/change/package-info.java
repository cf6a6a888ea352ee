/**
 * What happens to existing rows when the plan or the warehouse is not as it was. {@code safety} judges whether an edit
 * of the pipeline is safe, and {@code backfill} carries it out. {@code adoption} makes a starting state of tables that
 * Freshet did not write. {@code reconcile} compares tables with what the state says that they should hold.
 */
@NullMarked
package dev.freshet.engine.change;

import org.jspecify.annotations.NullMarked;
