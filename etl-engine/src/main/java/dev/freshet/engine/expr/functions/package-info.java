/**
 * SQL's functions, with the operators that are built like them: {@code case}, {@code like}, {@code ||} and intervals.
 *
 * <p>{@code FunctionRegistry} finds a {@code SqlFunction} by name. That checks the arguments, and passes them to its
 * body as a {@code BoundCall}, which has the usual ways to make a node. The functions are declared in one class for
 * each subject, such as {@code NumberFunctions} or {@code TextEdits}. To add one, declare it in its subject's list and
 * describe it in the manual.
 */
@NullMarked
package dev.freshet.engine.expr.functions;

import org.jspecify.annotations.NullMarked;
