/**
 * Typed SQL expressions, evaluated a column at a time.
 *
 * <p>Text becomes tokens ({@code Lexer}), then JSqlParser's tree ({@code Outline}), then typed nodes ({@code Binder}).
 * Operators and functions each check their operands and build a {@code Node}; {@code Functions} lists the latter.
 */
@NullMarked
package dev.freshet.engine.expr;

import org.jspecify.annotations.NullMarked;
