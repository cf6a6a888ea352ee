/**
 * Plans views. Their SQL is the warehouse's to run, so it is read here only far enough to plan their refreshes.
 *
 * <p>A {@code ViewQuery} reads the SQL as {@code QueryToken}s, and finds the tables that it names. {@code ViewPlanner}
 * puts each view after those that it reads. {@code PartitionProof} decides whether a refresh may skip the partitions
 * whose input has not changed, and the outcome is a {@code PlannedView}.
 */
@NullMarked
package dev.freshet.engine.views;

import org.jspecify.annotations.NullMarked;
