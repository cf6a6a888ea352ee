package dev.freshet.engine.operators;

import static java.util.stream.Collectors.joining;

import dev.freshet.engine.expr.Expression;
import dev.freshet.engine.expr.RowFailures;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Input;
import dev.freshet.engine.step.Operator;
import dev.freshet.engine.step.OperatorContext;
import dev.freshet.engine.step.StepContext;
import dev.freshet.engine.step.StepKind;
import dev.freshet.pipeline.Form;
import dev.freshet.pipeline.Names;
import dev.freshet.pipeline.Setting;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** {@code derive: {COLUMN: EXPR}} adds or replaces columns. As in a SQL select list, each sees the input's columns. */
final class Derive implements StepKind {
    @Override
    public String name() {
        return "derive";
    }

    @Override
    public String meaning() {
        return "Adds or replaces columns, each with a SQL expression.";
    }

    @Override
    public Form form() {
        return Form.named(Form.text());
    }

    @Override
    public Blueprint plan(StepContext step) {
        Input input = step.input();
        Blueprint blueprint = Blueprint.over(input);
        Map<String, Expression> derived = new LinkedHashMap<>();
        for (Setting.Entry entry : step.settings().entries()) {
            Expression expression = input.expression(entry.value());
            Field field = new Field(Names.column(entry.key()), expression.type(), expression.nullable());
            derived.put(field.name(), expression);
            blueprint.defines(field.name(), expression.meaning());
            expression
                    .bareColumn()
                    .ifPresentOrElse(
                            column -> blueprint.carries(field, input, column),
                            () -> blueprint.creates(field, expression.columns()));
            if (expression.canFail()) {
                // It decides which rows go on, even if nothing reads its value.
                blueprint.reads(expression.columns());
            }
        }
        if (derived.isEmpty()) {
            throw step.settings().error("give at least one column, as in {total: price * units}");
        }
        return blueprint
                .passesRows()
                .ignoresHistory(derived.values().stream().noneMatch(Expression::canFail))
                .describedAs(derived.entrySet().stream()
                        .map(entry -> entry.getKey() + ": " + entry.getValue())
                        .collect(joining(", ")))
                .runs(context -> operator(derived, context));
    }

    private static Operator operator(Map<String, Expression> derived, OperatorContext context) {
        Schema schema = context.schema();
        return (port, rows, out) -> {
            RowFailures failures = new RowFailures();
            List<Column> columns = new ArrayList<>(schema.size());
            for (Field field : schema.fields()) {
                Expression expression = derived.get(field.name());
                if (expression == null) {
                    columns.add(rows.column(columns.size()));
                } else if (expression.canFail() || context.isWanted(field.name())) {
                    columns.add(evaluate(field.name(), expression, rows, failures));
                } else {
                    columns.add(Column.nulls(field.type(), rows.size()));
                }
            }
            out.emitUnlessFailed(rows, rows.withColumns(schema, columns), failures);
        };
    }

    private static Column evaluate(String column, Expression expression, RowPack rows, RowFailures failures) {
        RowFailures own = new RowFailures();
        Column values = expression.evaluate(rows, own);
        for (int row = 0; !own.isEmpty() && row < rows.size(); row++) {
            if (own.has(row)) {
                failures.add(row, column + ": " + own.reason(row));
            }
        }
        return values;
    }
}
