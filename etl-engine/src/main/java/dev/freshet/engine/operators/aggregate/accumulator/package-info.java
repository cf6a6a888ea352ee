/**
 * The running values of the aggregate functions. An {@code Accumulator} holds one function's values for many groups,
 * and can count a row out as well as in. Sums are kept exactly, in a {@code WideSum} if need be, so the order of rows
 * plays no part. {@code MinMaxAccumulator} and {@code DistinctAccumulator} also count each value in {@code
 * ValueCounts}, so that they know what is left after a retraction.
 */
@NullMarked
package dev.freshet.engine.operators.aggregate.accumulator;

import org.jspecify.annotations.NullMarked;
