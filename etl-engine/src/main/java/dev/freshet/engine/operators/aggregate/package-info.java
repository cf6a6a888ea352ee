/**
 * SQL's GROUP BY over a changing stream. {@code AggregateStep} plans {@code aggregate}, {@code distinct} and {@code
 * pivot} as one {@code GroupingSpec} with {@code AggregateColumn}s. {@code AggregateOperator} counts rows into a {@code
 * GroupTable}, and {@code GroupChanges} turns the touched groups into changes when the log position ends. A batch run
 * uses {@code SortedAggregation} instead.
 *
 * <p>{@code WindowedAggregation} repeats each row for each window of its {@code WindowSpec}. {@code OpenWindows} never
 * close. {@code ClosingWindows} close by the {@code EventClock}; {@code ClosedWindows} then drops their state, and
 * {@code LateRowTracker} reports what comes too late.
 */
@NullMarked
package dev.freshet.engine.operators.aggregate;

import org.jspecify.annotations.NullMarked;
