/**
 * A plan cut into stages, and the shuffle between them that keeps the order of rows. Nothing here knows Flink.
 *
 * <p>{@code StagePlacement} decides which steps run together, and {@code StageGraph} joins each {@code PlanStage} to
 * the next by a {@code ShuffleRoute}. Rows enter at the {@code EntryStage} and leave at the {@code ExitStage}. In
 * between, a {@code StageTask} waits until its {@code ParcelInbox} has all of a position, runs its steps, and has its
 * {@code ParcelOutbox} send a {@code ShuffleParcel} to each task that follows. {@code RowTags} carry the ranks that
 * restore the order.
 */
@NullMarked
package dev.freshet.flink.stage;

import org.jspecify.annotations.NullMarked;
