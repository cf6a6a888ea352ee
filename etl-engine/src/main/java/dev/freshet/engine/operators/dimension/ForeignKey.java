package dev.freshet.engine.operators.dimension;

import dev.freshet.engine.logical.Operation;
import dev.freshet.engine.operators.join.Match;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.PlanningContext;
import java.util.List;
import java.util.Optional;

/** Plans a {@code foreign_key}, which rejects the rows that match no current row of another step, as they arrive. */
public final class ForeignKey {
    private ForeignKey() {}

    public static Blueprint plan(Operation.ForeignKey foreignKey, PlanningContext step) {
        Match match = Match.of(foreignKey.match(), step.input(), step.side(foreignKey.other()));
        Question question = new Question(match, Optional.empty());
        Reference.Scope scope = Reference.Scope.current(match.right());
        Fallback nullPasses = (rows, row, askedNull) -> askedNull
                        && match.left().columns().stream()
                                .anyMatch(name -> rows.column(name).isNull(row))
                ? RowCounts.NO_VALUES
                : null;
        return Enriching.blueprint(question, scope, true)
                .runs(context -> new Enriching(
                        question,
                        new Reference(scope, List.of(), new RowCounts(context)),
                        nullPasses,
                        List.of(),
                        context));
    }
}
