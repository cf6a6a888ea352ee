/**
 * Carries out an edit that was judged safe. {@code Backfill} first has {@code StateMigration} drop or rewrite the
 * stored state. It then runs the new steps over the existing rows, keeps each node's output in a {@code RowSpool}, and
 * writes the tables that are filled anew.
 */
@NullMarked
package dev.freshet.engine.change.backfill;

import org.jspecify.annotations.NullMarked;
