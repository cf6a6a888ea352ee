package dev.freshet.engine.operators.dimension;

import dev.freshet.engine.operators.join.Match;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.StepContext;
import dev.freshet.engine.step.StepKind;
import dev.freshet.pipeline.Form;
import dev.freshet.pipeline.Setting;
import java.util.List;
import java.util.Optional;

/** {@code foreign_key: {in, match}} rejects the rows that match no current row of another step, as they arrive. */
public final class ForeignKey implements StepKind {
    @Override
    public String name() {
        return "foreign_key";
    }

    @Override
    public String meaning() {
        return "Rejects rows that match no row of another step.";
    }

    @Override
    public Form form() {
        return Form.keys()
                .required("in", Form.text(), "The source or step to look in.")
                .required(
                        "match",
                        Form.namedInAnyOrder(Form.text()),
                        "Each column of this input, and the column of the other that it must equal.");
    }

    @Override
    public Blueprint plan(StepContext step) {
        Setting settings = step.settings();
        Match match = Match.read(settings.get("match"), step.input(), step.side(settings.get("in")));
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
