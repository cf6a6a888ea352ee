package dev.freshet.engine.operators.row;

import dev.freshet.engine.expr.Expression;
import dev.freshet.engine.expr.RowFailures;
import dev.freshet.engine.logical.Operation;
import dev.freshet.engine.logical.Operation.NamedExpression;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Input;
import dev.freshet.engine.step.Output;
import dev.freshet.engine.step.Pacing;
import dev.freshet.engine.step.PlanningContext;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowPack;
import java.util.ArrayList;
import java.util.List;

/** Plans a {@code check}, which rejects the rows where one of its rules is not true. */
public final class CheckStep {
    private record Rule(String name, Expression condition) {}

    private CheckStep() {}

    public static Blueprint plan(Operation.Check check, PlanningContext step) {
        Input input = step.input();
        List<Rule> rules = new ArrayList<>();
        List<NamedExpression> resolved = new ArrayList<>();
        for (NamedExpression rule : check.rules()) {
            Expression condition = input.condition(rule.expression());
            rules.add(new Rule(rule.name().text(), condition));
            resolved.add(rule.spelledAs(condition));
        }
        // Whoever mends a rejected row needs to see all of it.
        Blueprint blueprint = Blueprint.over(input).shows(input.shape().visible());
        rules.forEach(rule -> blueprint.reads(rule.condition().columns()));
        return blueprint
                .gates(rules.stream().map(rule -> rule.condition().toString()).toList())
                .paced(Pacing.IRREGULAR)
                .resolvesTo(new Operation.Check(resolved))
                .runs(context -> (port, rows, out) -> check(rows, rules, out));
    }

    private static void check(RowPack rows, List<Rule> rules, Output out) {
        RowFailures failures = new RowFailures();
        for (Rule rule : rules) {
            Column verdicts = rule.condition().evaluate(rows, failures);
            for (int row = 0; row < rows.size(); row++) {
                if (!verdicts.getBoolean(row)) {
                    failures.add(
                            row,
                            rule.name() + ": " + rule.condition() + " is " + (verdicts.isNull(row) ? "NULL" : "false"));
                }
            }
        }
        out.emitUnlessFailed(rows, rows, failures);
    }
}
