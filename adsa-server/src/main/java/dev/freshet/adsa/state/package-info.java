/**
 * Operators' state on disk. {@code DiskStateStore} gives each state a {@code CachedState}, which is a write-back cache
 * within the shared {@code CacheBudget}. Below that, {@code StoredEntries} keeps the state's keys in the one
 * {@code RocksStore}. {@code CheckpointStore} saves and restores all state at one log position.
 *
 * <p>Three helpers spare calls to RocksDB. {@code WrittenKeyFilter} knows which keys were never written,
 * {@code TopEntries} keeps the highest keys sorted in memory, and {@code DeletedRanges} remembers long runs of
 * tombstones.
 */
@NullMarked
package dev.freshet.adsa.state;

import org.jspecify.annotations.NullMarked;
