/**
 * Compares sources with the warehouse. {@code Reconciler} takes a {@code StateSnapshot} at one log position. For
 * each {@code SourceOriginal} that {@code OriginalReaders} gives, {@code SourceDrift} finds the changes that the
 * pipeline has missed and runs them on the snapshot, whose tables are then compared with the real ones. The result
 * is {@code ReconcileFindings}.
 */
@NullMarked
package dev.freshet.adsa.reconcile;

import org.jspecify.annotations.NullMarked;
