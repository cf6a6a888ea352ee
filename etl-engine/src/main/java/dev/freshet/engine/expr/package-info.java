/**
 * Typed SQL expressions, evaluated a column at a time.
 *
 * <p>{@code ExpressionCompiler} is the entry point. It has {@code syntax} parse text into a tree, or takes a tree from
 * another front end. {@code ExpressionBinder} checks that tree against the input's columns, and builds its nodes with
 * {@code typed} and {@code functions}. The result is an {@code Expression} or an {@code AggregateCall}. Evaluating one
 * runs the loops in {@code vector}, and notes the rows that fail in {@code RowFailures}. {@code Casts} offers the same
 * conversions to code that has columns but no expression.
 */
@NullMarked
package dev.freshet.engine.expr;

import org.jspecify.annotations.NullMarked;
