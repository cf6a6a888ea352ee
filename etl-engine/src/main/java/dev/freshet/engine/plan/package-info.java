/**
 * From a logical plan to a checked graph of nodes with known columns, keys and state.
 *
 * <p>{@link dev.freshet.engine.plan.Planner} plans each step after those it reads, merges steps that have the same
 * fingerprint, and finds the columns that nothing reads. {@code TablePlanner} decides each table's key and how it is
 * written. The result is a {@link dev.freshet.engine.plan.Plan}. The other classes answer questions about one: what to
 * show a user, which algorithms a batch run may use, and which sources a table depends on.
 */
@NullMarked
package dev.freshet.engine.plan;

import org.jspecify.annotations.NullMarked;
