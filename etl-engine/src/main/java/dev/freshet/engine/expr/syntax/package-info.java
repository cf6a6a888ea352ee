/**
 * The syntax tree of an expression, and the parser that makes it from text.
 *
 * <p>{@code ExpressionParser} handles the operators and their precedence, {@code OperandParser} the values between
 * them, and {@code TypeParser} the names of types. They share a {@code TokenCursor}, which bounds the nesting and words
 * the errors. The result is a tree of {@code SyntaxNode}s, each with its place in the text. Nothing here checks a type.
 */
@NullMarked
package dev.freshet.engine.expr.syntax;

import org.jspecify.annotations.NullMarked;
