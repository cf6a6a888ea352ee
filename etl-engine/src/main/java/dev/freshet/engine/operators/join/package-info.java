/**
 * SQL's join over the current rows of two changing inputs. {@code JoinStep} plans it, with a {@code JoinMatch} of the
 * columns that must be equal. {@code JoinOperator} stores each change in its own {@code JoinSide}, and then pairs it
 * with the rows of the other. A batch run uses {@code BlockingJoin} over two {@code BlockingJoinInput}s instead.
 */
@NullMarked
package dev.freshet.engine.operators.join;

import org.jspecify.annotations.NullMarked;
