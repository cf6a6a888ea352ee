package dev.freshet.engine.step;

import dev.freshet.pipeline.Setting;

/** What the planner tells a {@link StepKind} about one step. */
public interface StepContext extends PlanningContext {
    /** The value of the key that names the kind. */
    Setting settings();

    /** Adds the source or step that a setting names as a {@linkplain #side(PlacedText) further input}. */
    default Input side(Setting name) {
        return side(name.placed());
    }
}
