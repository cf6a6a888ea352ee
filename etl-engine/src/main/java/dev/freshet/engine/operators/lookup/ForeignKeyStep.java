package dev.freshet.engine.operators.lookup;

import dev.freshet.engine.logical.Operation;
import dev.freshet.engine.operators.join.JoinMatch;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.PlanningContext;
import java.util.List;
import java.util.Optional;

/** Plans a {@code foreign_key}, which rejects the rows that match no current row of another step, as they arrive. */
public final class ForeignKeyStep {
    private ForeignKeyStep() {}

    public static Blueprint plan(Operation.ForeignKey foreignKey, PlanningContext step) {
        JoinMatch match = JoinMatch.of(foreignKey.match(), step.input(), step.side(foreignKey.other()));
        LookupProbe question = new LookupProbe(match, Optional.empty());
        LookupSide.Scope scope = LookupSide.Scope.current(match.right());
        MissingRowPolicy nullPasses = (rows, row, askedNull) -> askedNull
                        && match.left().columns().stream()
                                .anyMatch(name -> rows.column(name).isNull(row))
                ? RowCountIndex.NO_VALUES
                : null;
        return LookupOperator.blueprint(question, scope, true)
                .runs(context -> new LookupOperator(
                        question,
                        new LookupSide(scope, List.of(), new RowCountIndex(context)),
                        nullPasses,
                        List.of(),
                        context));
    }
}
