/**
 * The API for steps. A user's own kind starts at {@link dev.freshet.engine.step.StepKind}. Planning a step, built in or
 * not, checks it against its {@link dev.freshet.engine.step.Input}s and gives a {@link
 * dev.freshet.engine.step.Blueprint}, which declares its columns, key and state and makes its {@link
 * dev.freshet.engine.step.Operator}. An operator may also implement {@code Adopting}, {@code Recalling} and {@code
 * Storing}, through which its state survives adoption and edits.
 */
@NullMarked
package dev.freshet.engine.step;

import org.jspecify.annotations.NullMarked;
