package dev.freshet.engine.operators.aggregate;

import static dev.freshet.records.Messages.quote;

import dev.freshet.engine.expr.AggregateCall;
import dev.freshet.engine.expr.ExpressionException;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Input;
import dev.freshet.engine.step.StepContext;
import dev.freshet.engine.step.StepKind;
import dev.freshet.pipeline.Form;
import dev.freshet.pipeline.Setting;
import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.pack.TextParser;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * {@code pivot: {by, value, for, in}} spreads an aggregate over one column for each listed value of another. It is the
 * aggregate whose measures are each {@code value} over just the rows where {@code for} holds one of {@code in}.
 */
public final class Pivot implements StepKind {
    @Override
    public String name() {
        return "pivot";
    }

    @Override
    public String meaning() {
        return "Turns rows into columns.";
    }

    @Override
    public Form form() {
        return Form.keys()
                .optional("by", Form.names(), "The columns to group by.")
                .required("value", Form.text(), "The aggregate in each cell, such as sum(amount).")
                .required("for", Form.text(), "The column whose values become columns.")
                .required("in", Form.listOrNamed(Form.text()), "The values that become columns.");
    }

    @Override
    public Blueprint plan(StepContext step) {
        Input input = step.input();
        Setting settings = step.settings();
        List<String> by = settings.find("by").map(input::columns).orElse(List.of());
        AggregateCall call = Aggregate.call(settings.get("value"), input);
        Field label = input.column(settings.get("for"));
        if (by.contains(label.name())) {
            throw settings.get("for").error(quote(label.name()) + " becomes columns, so leave it out of \"by\"");
        }
        List<Measure> measures = new ArrayList<>();
        for (Setting.Entry column : columns(settings.get("in"))) {
            String name = Grouping.measureName(column.key(), by, measures);
            measures.add(new Measure(name, restricted(call, label, column.value(), input)));
        }
        if (measures.isEmpty()) {
            throw settings.get("in").error("list the values that become columns, as in [web, shop]");
        }
        return new Grouping(input, by, null, List.copyOf(measures)).blueprint();
    }

    /** Each column's name and its value. In a list, a value is its own name. */
    private static List<Setting.Entry> columns(Setting in) {
        return in.isMapping()
                ? in.entries()
                : in.items().stream().map(item -> new Setting.Entry(item, item)).toList();
    }

    private static AggregateCall restricted(AggregateCall call, Field label, Setting value, Input input) {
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
