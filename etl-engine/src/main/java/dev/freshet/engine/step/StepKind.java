package dev.freshet.engine.step;

import dev.freshet.pipeline.Form;

/**
 * A kind of step, such as {@code filter}. Freshet finds a user's own with {@link java.util.ServiceLoader}.
 *
 * <p>Planning reads the step's settings, checks them against its inputs, and declares what the step does in a {@link
 * Blueprint}. The blueprint then makes the {@link Operator} that does it.
 */
public interface StepKind {
    /** The key that chooses this kind in a step of the pipeline file. */
    String name();

    /** What the step does, in a sentence that editors show. */
    default String meaning() {
        return "A step of your own.";
    }

    /** What its settings look like. They are checked against it before {@link #plan}, and editors complete them. */
    default Form form() {
        return Form.anything();
    }

    /** Reports a mistake by throwing the {@link dev.freshet.pipeline.Setting#error} of the setting at fault. */
    Blueprint plan(StepContext step);
}
