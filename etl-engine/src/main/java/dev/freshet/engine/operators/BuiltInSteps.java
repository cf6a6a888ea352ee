package dev.freshet.engine.operators;

import dev.freshet.engine.logical.Operation;
import dev.freshet.engine.operators.aggregate.AggregateStep;
import dev.freshet.engine.operators.dimension.DimensionStep;
import dev.freshet.engine.operators.join.JoinStep;
import dev.freshet.engine.operators.keyed.LagStep;
import dev.freshet.engine.operators.keyed.SurrogateKeyStep;
import dev.freshet.engine.operators.keyed.UniqueStep;
import dev.freshet.engine.operators.lookup.ForeignKeyStep;
import dev.freshet.engine.operators.lookup.LookupStep;
import dev.freshet.engine.operators.row.CheckStep;
import dev.freshet.engine.operators.row.DeriveStep;
import dev.freshet.engine.operators.row.FilterStep;
import dev.freshet.engine.operators.row.RenameStep;
import dev.freshet.engine.operators.row.SelectStep;
import dev.freshet.engine.operators.row.SwitchStep;
import dev.freshet.engine.operators.row.UnionStep;
import dev.freshet.engine.operators.row.UnnestStep;
import dev.freshet.engine.operators.row.UnpivotStep;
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
            new Planning<>(Operation.Union.class, (union, step) -> UnionStep.plan(step)),
            new Planning<>(Operation.Filter.class, FilterStep::plan),
            new Planning<>(Operation.Check.class, CheckStep::plan),
            new Planning<>(Operation.Derive.class, DeriveStep::plan),
            new Planning<>(Operation.Select.class, SelectStep::plan),
            new Planning<>(Operation.Rename.class, RenameStep::plan),
            new Planning<>(Operation.Switch.class, SwitchStep::plan),
            new Planning<>(Operation.Unique.class, UniqueStep::plan),
            new Planning<>(Operation.Unnest.class, UnnestStep::plan),
            new Planning<>(Operation.Unpivot.class, UnpivotStep::plan),
            new Planning<>(Operation.Lag.class, LagStep::plan),
            new Planning<>(Operation.SurrogateKey.class, SurrogateKeyStep::plan),
            new Planning<>(Operation.Aggregate.class, AggregateStep::plan),
            new Planning<>(Operation.Distinct.class, AggregateStep::plan),
            new Planning<>(Operation.Pivot.class, AggregateStep::plan),
            new Planning<>(Operation.Dimension.class, DimensionStep::plan),
            new Planning<>(Operation.Join.class, JoinStep::plan),
            new Planning<>(Operation.ForeignKey.class, ForeignKeyStep::plan),
            new Planning<>(Operation.Lookup.class, LookupStep::plan));

    private BuiltInSteps() {}

    public static Blueprint plan(Operation operation, PlanningContext step) {
        return ALL.stream()
                .filter(planning -> planning.type().isInstance(operation))
                .findAny()
                .orElseThrow()
                .plan(operation, step);
    }
}
