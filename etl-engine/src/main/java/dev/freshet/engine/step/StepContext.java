package dev.freshet.engine.step;

import dev.freshet.pipeline.Setting;
import java.time.ZoneId;
import java.util.List;

/** What the planner tells a {@link StepKind} about one step. */
public interface StepContext {
    String name();

    /** The value of the key that names the kind. */
    Setting settings();

    ZoneId zone();

    /** What {@code from} names, which must be one source or step. */
    Input input();

    /** All that {@code from} names. */
    List<Input> inputs();

    /**
     * Adds the source or step that a setting names as a further input. Within a log position, the operator gets all
     * rows of such inputs before any from {@code from}.
     */
    Input side(Setting name);
}
