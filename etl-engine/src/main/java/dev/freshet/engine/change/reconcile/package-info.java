/**
 * Compares the warehouse with the state. {@code ComparableTables} finds the tables and dimensions whose correct rows a
 * backfill can compute, and {@code RowComparison} finds the keys in which two sets of rows differ.
 */
@NullMarked
package dev.freshet.engine.change.reconcile;

import org.jspecify.annotations.NullMarked;
