/**
 * The typed nodes of an expression, SQL's operators on them, and the rules for changing their types.
 *
 * <p>A {@code TypedNode} holds its type, the code that evaluates it, and its {@code CanonicalSql}, from which
 * fingerprints are made. {@code LiteralNodes}, {@code ArithmeticNodes}, {@code ComparisonOperator},
 * {@code LogicalOperator} and {@code InListMatcher} build nodes, and fold those that are constant. Each checks its
 * operands with a {@code ParameterType}, and converts them with {@code TypeCoercion}.
 */
@NullMarked
package dev.freshet.engine.expr.typed;

import org.jspecify.annotations.NullMarked;
