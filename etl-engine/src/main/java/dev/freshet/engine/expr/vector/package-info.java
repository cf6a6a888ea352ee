/**
 * The loops over columns that expressions are evaluated by. They know nothing of SQL text or of nodes.
 *
 * <p>A node evaluates a {@code RowSelection}, and reports each row that fails to a {@code FailureSink}. Most functions
 * are a {@code RowFunction}, which computes one row. Arithmetic and comparisons have loops of their own in
 * {@code ExactArithmetic} and {@code ValueOrdering}, and quotients stay exact in a {@code FractionColumn} until they
 * are rounded. {@code BranchResults} gathers the branches of a choice, and {@code TypeConversion} changes a column's
 * type.
 */
@NullMarked
package dev.freshet.engine.expr.vector;

import org.jspecify.annotations.NullMarked;
