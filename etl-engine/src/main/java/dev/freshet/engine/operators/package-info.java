/** The built-in kinds of step. They use the same interface as a user's own. */
@NullMarked
package dev.freshet.engine.operators;

import org.jspecify.annotations.NullMarked;
