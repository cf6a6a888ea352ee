/**
 * Views, which are stored as tables and refreshed in the warehouse.
 *
 * <p>{@link JdbcViews} has a {@link StoredView} for each. {@link ViewRecords} says what each was last computed from, and commits leave {@link ChangeMarks}, from which a refresh learns the {@link PartitionSet} to recompute. {@link FreshnessTable} tells the warehouse's users how fresh each table and view is.
 */
@NullMarked
package dev.freshet.warehouse.jdbc.view;

import org.jspecify.annotations.NullMarked;
