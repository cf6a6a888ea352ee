package dev.freshet.engine.step;

import dev.freshet.pipeline.Place;
import dev.freshet.pipeline.PlacedText;
import dev.freshet.pipeline.Setting;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** What the planner tells any step, built in or not, while it is planned. */
public interface PlanningContext {
    String name();

    /** Where the step's operation is written. */
    Place place();

    /** The algorithm that the step forces on batch runs. */
    Optional<Setting> algorithm();

    ZoneId zone();

    /** What {@code from} names, which must be one source or step. */
    Input input();

    /** All that {@code from} names. */
    List<Input> inputs();

    /**
     * Adds the source or step of this name as a further input. Within a log position, the operator gets all
     * rows of such inputs before any from {@code from}.
     */
    Input side(PlacedText name);

    /** What the source or step behind an input has declared. */
    Blueprint blueprintOf(Input input);

    /**
     * Follows a date or time column back to its source, and has {@link Moment#time} keep what each change says there.
     * Empty where a step on the way computes the column.
     */
    Optional<Moment.SourceColumn> recall(Input input, String timeColumn);

    /**
     * Lets this step add rows to one that it reads, with no cycle. A further step is put behind that one, and after all
     * that amend it, from which it gets its rows through a {@linkplain Blueprint#shares shared state}. Tables and steps
     * read it instead, unless they lead to an amending step.
     *
     * @param amendment plans the further step, which must keep its input's shape. The first one given counts
     */
    void amend(Input input, Function<Input, Blueprint> amendment);
}
