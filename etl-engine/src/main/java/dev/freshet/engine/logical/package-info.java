/**
 * The logical plan: what a pipeline computes, as immutable records that know their place in the user's file.
 *
 * <p>A front end, such as {@code engine.yaml}, makes a {@link dev.freshet.engine.logical.LogicalPlan}. Each of its
 * steps has one {@link dev.freshet.engine.logical.Operation}, with every default filled in. The planner checks the
 * steps against their inputs and chooses operators. {@link dev.freshet.engine.logical.Fingerprint} is the one function
 * that says whether two things compute the same, and {@link dev.freshet.engine.logical.PlanCodec} writes the plan for the
 * data folder.
 */
@NullMarked
package dev.freshet.engine.logical;

import org.jspecify.annotations.NullMarked;
