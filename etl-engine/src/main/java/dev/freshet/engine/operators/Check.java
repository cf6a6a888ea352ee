package dev.freshet.engine.operators;

import static java.util.stream.Collectors.joining;

import dev.freshet.engine.expr.Expression;
import dev.freshet.engine.expr.RowFailures;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Input;
import dev.freshet.engine.step.Output;
import dev.freshet.engine.step.Pacing;
import dev.freshet.engine.step.StepContext;
import dev.freshet.engine.step.StepKind;
import dev.freshet.pipeline.Form;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowPack;
import java.util.List;

/** {@code check: {NAME: EXPR}} rejects the rows where one is not true. */
final class Check implements StepKind {
    private record Rule(String name, Expression condition) {}

    @Override
    public String name() {
        return "check";
    }

    @Override
    public String meaning() {
        return "Rejects rows where one of these named conditions is not true.";
    }

    @Override
    public Form form() {
        return Form.named(Form.text());
    }

    @Override
    public Blueprint plan(StepContext step) {
        Input input = step.input();
        List<Rule> rules = step.settings().entries().stream()
                .map(entry -> new Rule(entry.name(), input.condition(entry.value())))
                .toList();
        if (rules.isEmpty()) {
            throw step.settings().error("give at least one named condition, as in {positive: amount > 0}");
        }
        // Whoever mends a rejected row needs to see all of it.
        Blueprint blueprint = Blueprint.over(input).shows(input.shape().visible());
        rules.forEach(rule -> blueprint.reads(rule.condition().columns()));
        return blueprint
                .gates(rules.stream().map(rule -> rule.condition().toString()).toList())
                .paced(Pacing.IRREGULAR)
                .describedAs(rules.stream()
                        .map(rule -> rule.name() + ": " + rule.condition())
                        .collect(joining(", ")))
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
