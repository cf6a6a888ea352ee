/**
 * Bytes on disk. {@code SegmentLog} is the checksummed log under both a sender's spool and the staging log. It writes
 * through {@code LogRecordWriter}, is read by a {@code SegmentReader}, and is checked by {@code LogRecovery} when it is
 * opened. It stands on a {@code Disk}, which tests replace to tear writes.
 *
 * <p>{@code ScratchFile} holds whatever spills from memory, and {@code DiskBudget} says how much of a disk each kind of
 * writer may fill.
 */
@NullMarked
package dev.freshet.records.log;

import org.jspecify.annotations.NullMarked;
