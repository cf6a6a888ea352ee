/**
 * What a warehouse is to the rest of Freshet: tables in commit groups, each group with a position in the log that moves
 * in the same transaction as its rows.
 */
@NullMarked
package dev.freshet.warehouse;

import org.jspecify.annotations.NullMarked;
