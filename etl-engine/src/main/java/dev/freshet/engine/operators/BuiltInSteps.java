package dev.freshet.engine.operators;

import dev.freshet.engine.logical.Operation;
import dev.freshet.engine.operators.aggregate.Aggregate;
import dev.freshet.engine.operators.dimension.Dimension;
import dev.freshet.engine.operators.dimension.ForeignKey;
import dev.freshet.engine.operators.dimension.Lookup;
import dev.freshet.engine.operators.join.Join;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.PlanningContext;
import java.util.List;
import java.util.function.BiFunction;

/** Hands each built-in operation to the class that plans it. */
public final class BuiltInSteps {
    private record Planning<O extends Operation>(Class<O> type, BiFunction<O, PlanningContext, Blueprint> planner) {
        Blueprint plan(Operation operation, PlanningContext step) {
            return planner.apply(type.cast(operation), step);
        }
    }

    private static final List<Planning<?>> ALL = List.of(
            new Planning<>(Operation.Union.class, (union, step) -> Union.plan(step)),
            new Planning<>(Operation.Filter.class, Filter::plan),
            new Planning<>(Operation.Check.class, Check::plan),
            new Planning<>(Operation.Derive.class, Derive::plan),
            new Planning<>(Operation.Select.class, Select::plan),
            new Planning<>(Operation.Rename.class, Rename::plan),
            new Planning<>(Operation.Switch.class, Switch::plan),
            new Planning<>(Operation.Unique.class, Unique::plan),
            new Planning<>(Operation.Unnest.class, Unnest::plan),
            new Planning<>(Operation.Unpivot.class, Unpivot::plan),
            new Planning<>(Operation.Lag.class, Lag::plan),
            new Planning<>(Operation.SurrogateKey.class, SurrogateKey::plan),
            new Planning<>(Operation.Aggregate.class, Aggregate::plan),
            new Planning<>(Operation.Distinct.class, Aggregate::plan),
            new Planning<>(Operation.Pivot.class, Aggregate::plan),
            new Planning<>(Operation.Dimension.class, Dimension::plan),
            new Planning<>(Operation.Join.class, Join::plan),
            new Planning<>(Operation.ForeignKey.class, ForeignKey::plan),
            new Planning<>(Operation.Lookup.class, Lookup::plan));

    private BuiltInSteps() {}

    public static Blueprint plan(Operation operation, PlanningContext step) {
        return ALL.stream()
                .filter(planning -> planning.type().isInstance(operation))
                .findAny()
                .orElseThrow()
                .plan(operation, step);
    }
}
