/**
 * The loader, which turns one commit group's output into commits.
 *
 * <p>The engine writes to a {@link LoadIntake}. Rows wait in the {@link LoadBacklog} until the {@link CommitCutter} takes a {@link ChangeBatch} of them for the open {@link PendingCommit} and decides whether that commit ends there. The {@link CommitQueue} holds the commits until the warehouse has made them, and {@link RetryBackoff} spaces the tries.
 *
 * <p>{@link GroupLoad} runs these with no threads of its own, and {@link GroupLoader} gives it two. An {@link OverflowBuffer} in front of it keeps a slow group from stalling the others, and {@link CommitTurns} shares the connections between groups. {@link CheckpointedLoad} drives the same backlog and queue for Flink, where checkpoints cut and release the commits.
 */
@NullMarked
package dev.freshet.warehouse.load;

import org.jspecify.annotations.NullMarked;
