/**
 * What a warehouse is to the rest of Freshet: tables in commit groups, each group with a position in the log that moves in the same transaction as its rows.
 *
 * <p>{@link Warehouse} takes a {@link Claim} on a group and then each {@link Commit} with its {@link Part}s. {@link WarehouseViews} refreshes views, and {@link Remodeling} does the rest, such as altering, refilling and reading tables.
 *
 * <p>Rows pass through the packages below in this order: {@code load} decides where a commit is cut, {@code part} folds its rows, {@code protocol} hands them over, and {@code jdbc} writes them.
 */
@NullMarked
package dev.freshet.warehouse;

import org.jspecify.annotations.NullMarked;
