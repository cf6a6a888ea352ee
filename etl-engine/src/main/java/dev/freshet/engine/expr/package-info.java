/**
 * Typed SQL expressions, evaluated a column at a time.
 *
 * <p>Text becomes a syntax tree ({@code ExpressionParser}), and then typed nodes ({@code ExpressionBinder}).
 * Operators and functions each check their operands and build a {@code TypedNode}; {@code FunctionRegistry} lists the latter.
 */
@NullMarked
package dev.freshet.engine.expr;

import org.jspecify.annotations.NullMarked;
