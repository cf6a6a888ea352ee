package dev.freshet.engine.operators.row;

import static dev.freshet.records.Messages.quote;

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
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Plans a {@code switch}. The step itself only notes each row's branch in a hidden column. A branch is then a selection
 * over the same columns.
 */
public final class SwitchStep {
    private SwitchStep() {}

    public static Blueprint plan(Operation.Switch routing, PlanningContext step) {
        Input input = step.input();
        Map<String, Expression> conditions = new LinkedHashMap<>();
        List<NamedExpression> resolved = new ArrayList<>();
        for (NamedExpression branch : routing.branches()) {
            Expression condition = input.condition(branch.expression());
            conditions.put(branch.name().text(), condition);
            resolved.add(branch.spelledAs(condition));
        }
        List<String> branches = new ArrayList<>(conditions.keySet());
        routing.otherwise().ifPresent(name -> {
            if (branches.contains(name.text())) {
                throw name.error("a branch is already named " + quote(name.text()) + "; choose another name");
            }
            branches.add(name.text());
        });

        Field route = new Field(unusedName("_branch", input.schema()), Type.INT, false);
        Blueprint blueprint = Blueprint.over(input).puts(new Blueprint.OutputColumn(route, true, Set.of(), false));
        conditions.values().forEach(condition -> blueprint.reads(condition.columns()));
        for (String name : branches) {
            blueprint.branches(name, routed -> branch(routed, route.name(), branches.indexOf(name)));
        }
        List<Expression> inOrder = List.copyOf(conditions.values());
        return blueprint
                .ignoresHistory(inOrder.stream().noneMatch(Expression::canFail))
                .resolvesTo(new Operation.Switch(resolved, routing.otherwise()))
                .runs(context -> (port, rows, out) -> route(rows, inOrder, context.schema(), out));
    }

    private static String unusedName(String name, Schema schema) {
        return schema.has(name) ? unusedName("_" + name, schema) : name;
    }

    /**
     * A row's route is the number of conditions that are not true for it. Those after its own are not evaluated, and so
     * cannot fail.
     */
    private static void route(RowPack rows, List<Expression> conditions, Schema schema, Output out) {
        long[] routes = new long[rows.size()];
        RowFailures failures = new RowFailures();
        int[] undecided = IntStream.range(0, rows.size()).toArray();
        for (Expression condition : conditions) {
            RowFailures own = new RowFailures();
            Column verdicts = condition.evaluate(rows.select(undecided), own);
            int[] missed = new int[undecided.length];
            int count = 0;
            for (int i = 0; i < undecided.length; i++) {
                if (own.has(i)) {
                    failures.add(undecided[i], own.reason(i));
                } else if (!verdicts.getBoolean(i)) {
                    routes[undecided[i]]++;
                    missed[count++] = undecided[i];
                }
            }
            if (count == 0) {
                break;
            }
            undecided = Arrays.copyOf(missed, count);
        }
        List<Column> columns = new ArrayList<>(rows.columns());
        columns.add(Column.ofLongs(Type.INT, routes, null));
        out.emitUnlessFailed(rows, rows.withColumns(schema, columns), failures);
    }

    private static Blueprint branch(Input routed, String route, int number) {
        Expression chosen = Expression.compile(route + " = " + number, routed.schema(), routed.zone());
        return Blueprint.over(routed)
                .reads(List.of(route))
                .suppresses(List.of(route))
                .paced(Pacing.IRREGULAR)
                .ignoresHistory(true)
                .runs(context -> (port, rows, out) -> {
                    RowPack kept = FilterStep.matching(rows, chosen, out);
                    out.emit(kept.withColumns(
                            context.schema(),
                            kept.columns().subList(0, context.schema().size())));
                });
    }
}
