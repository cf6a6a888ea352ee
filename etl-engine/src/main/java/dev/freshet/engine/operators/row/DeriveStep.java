package dev.freshet.engine.operators.row;

import dev.freshet.engine.expr.Expression;
import dev.freshet.engine.expr.RowFailures;
import dev.freshet.engine.logical.Operation;
import dev.freshet.engine.logical.Operation.NamedExpression;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Input;
import dev.freshet.engine.step.Operator;
import dev.freshet.engine.step.OperatorContext;
import dev.freshet.engine.step.PlanningContext;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Plans a {@code derive}, which computes only the columns that are read or that can reject a row. */
public final class DeriveStep {
    private DeriveStep() {}

    public static Blueprint plan(Operation.Derive derive, PlanningContext step) {
        Input input = step.input();
        Blueprint blueprint = Blueprint.over(input);
        Map<String, Expression> derived = new LinkedHashMap<>();
        List<NamedExpression> resolved = new ArrayList<>();
        for (NamedExpression column : derive.columns()) {
            Expression expression = input.expression(column.expression());
            resolved.add(column.spelledAs(expression));
            Field field = new Field(column.name().text(), expression.type(), expression.nullable());
            derived.put(field.name(), expression);
            blueprint.defines(field.name(), expression.meaning());
            expression
                    .bareColumn()
                    .ifPresentOrElse(
                            bare -> blueprint.carries(field, input, bare),
                            () -> blueprint.creates(field, expression.columns()));
            if (expression.canFail()) {
                // It decides which rows go on, even if nothing reads its value.
                blueprint.reads(expression.columns());
            }
        }
        return blueprint
                .passesRows()
                .ignoresHistory(derived.values().stream().noneMatch(Expression::canFail))
                .resolvesTo(new Operation.Derive(resolved))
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
