/** What a kind of step implements, whether it is built in or a user's own. Start at {@link dev.freshet.engine.step.StepKind}. */
@NullMarked
package dev.freshet.engine.step;

import org.jspecify.annotations.NullMarked;
