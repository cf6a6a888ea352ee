package dev.freshet.engine.operators.aggregate;

import static dev.freshet.records.Messages.quote;
import static java.util.Objects.requireNonNull;

import dev.freshet.engine.expr.AggregateCall;
import dev.freshet.engine.expr.syntax.ExpressionException;
import dev.freshet.engine.logical.Fingerprint;
import dev.freshet.engine.logical.Operation;
import dev.freshet.engine.logical.Operation.NamedExpression;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Input;
import dev.freshet.engine.step.PlanningContext;
import dev.freshet.pipeline.PlacedText;
import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.pack.TextParser;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Plans {@code aggregate}, {@code distinct} and {@code pivot}, which all equal SQL's {@code GROUP BY} over the current rows. */
public final class AggregateStep {
    private AggregateStep() {}

    public static Blueprint plan(Operation.Aggregate aggregate, PlanningContext step) {
        Input input = step.input();
        List<String> by = input.columns(aggregate.by());
        WindowSpec window =
                aggregate.window().map(written -> WindowSpec.of(written, input)).orElse(null);
        for (PlacedText column : aggregate.by()) {
            if (window != null && WindowSpec.BOUNDS.contains(column.text())) {
                throw column.error("the window adds window_start and window_end; rename the input's first");
            }
        }
        List<String> key = GroupingSpec.key(by, window);
        List<AggregateColumn> measures = new ArrayList<>();
        List<NamedExpression> values = new ArrayList<>();
        for (NamedExpression value : aggregate.values()) {
            String name = measureName(value.name(), key, measures);
            AggregateCall call = input.aggregate(value.expression());
            measures.add(new AggregateColumn(name, call));
            values.add(value.spelledAs(call));
        }
        Optional<Operation.TimeWindow> resolved =
                aggregate.window().map(written -> requireNonNull(window).resolve(written));
        return new GroupingSpec(input, by, window, List.copyOf(measures))
                .blueprint(step.algorithm())
                .picksRowsBy(Fingerprint.of(by, resolved))
                .resolvesTo(new Operation.Aggregate(aggregate.by(), resolved, values));
    }

    /** An aggregate with no values. */
    public static Blueprint plan(Operation.Distinct distinct, PlanningContext step) {
        List<PlacedText> by = distinct.columns().isEmpty()
                ? step.input().shape().visible().stream()
                        .map(name -> new PlacedText(name, step.place(), -1))
                        .toList()
                : distinct.columns();
        return plan(new Operation.Aggregate(by, Optional.empty(), List.of()), step);
    }

    /** An aggregate whose values are each the pivot's value over just the rows that have one label. */
    public static Blueprint plan(Operation.Pivot pivot, PlanningContext step) {
        Input input = step.input();
        List<String> by = input.columns(pivot.by());
        AggregateCall call = input.aggregate(pivot.value());
        Field label = input.column(pivot.label());
        if (by.contains(label.name())) {
            throw pivot.label().error(quote(label.name()) + " becomes columns, so leave it out of \"by\"");
        }
        List<NamedExpression> values = pivot.columns().stream()
                .map(column -> new NamedExpression(
                        column.left(), pivot.value().spelledAs(restricted(call, label, column.right(), input))))
                .toList();
        return plan(new Operation.Aggregate(pivot.by(), Optional.empty(), values), step);
    }

    /** A measure's name must differ from those that the output has so far. */
    private static String measureName(PlacedText name, List<String> key, List<AggregateColumn> earlier) {
        if (key.contains(name.text())
                || earlier.stream().map(AggregateColumn::name).anyMatch(name.text()::equals)) {
            throw name.error("two columns would be named " + quote(name.text()) + "; choose another name");
        }
        return name.text();
    }

    private static AggregateCall restricted(AggregateCall call, Field label, PlacedText value, Input input) {
        try {
            new TextParser(input.zone()).append(value.text(), new ColumnBuilder(label.type(), 1));
            String sql = call.function() + "(" + (call.distinct() ? "distinct " : "")
                    + "case when " + enclosed(label.name(), "\"")
                    + " = cast(" + enclosed(value.text(), "'") + " as " + label.type() + ")"
                    + " then " + Objects.toString(call.argument(), "1") + " end)";
            return input.compiler().aggregate(sql, input.schema());
        } catch (BadValueException | ExpressionException e) {
            throw value.error(label.name() + " cannot have this value: " + e.getMessage());
        }
    }

    private static String enclosed(String text, String mark) {
        return mark + text.replace(mark, mark + mark) + mark;
    }
}
