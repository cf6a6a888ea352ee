package dev.freshet.engine.operators.aggregate;

import dev.freshet.engine.expr.AggregateCall;
import dev.freshet.engine.expr.ExpressionException;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Input;
import dev.freshet.engine.step.StepContext;
import dev.freshet.engine.step.StepKind;
import dev.freshet.pipeline.Form;
import dev.freshet.pipeline.Setting;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** {@code aggregate: {by, values, window, algorithm}} is always equal to SQL's {@code GROUP BY} over the current rows. */
public final class Aggregate implements StepKind {
    @Override
    public String name() {
        return "aggregate";
    }

    @Override
    public String meaning() {
        return "SQL's GROUP BY over the current rows, also by windows of time.";
    }

    @Override
    public Form form() {
        return Form.keys()
                .optional("by", Form.names(), "The columns to group by.")
                .optional("values", Form.named(Form.text()), "Each new column, and its count, sum, avg, min or max.")
                .optional("window", Window.FORM, "Groups by windows of time too.")
                .optional("algorithm", Form.text(), "Forces the algorithm that batch uses.");
    }

    @Override
    public Blueprint plan(StepContext step) {
        Input input = step.input();
        Setting settings = step.settings();
        List<String> by = settings.find("by").map(input::columns).orElse(List.of());
        Window window =
                settings.find("window").map(value -> Window.read(value, input)).orElse(null);
        if (window != null && !Collections.disjoint(by, Window.BOUNDS)) {
            throw settings.get("by").error("the window adds window_start and window_end; rename the input's first");
        }
        List<String> key = Grouping.key(by, window);
        List<Measure> measures = new ArrayList<>();
        for (Setting.Entry entry : settings.section("values").entries()) {
            measures.add(new Measure(Grouping.measureName(entry.key(), key, measures), call(entry.value(), input)));
        }
        if (key.isEmpty() && measures.isEmpty()) {
            throw settings.error("give columns to group by or values, as in {by: [shop], values: {sales: count(*)}}");
        }
        return new Grouping(input, by, window, List.copyOf(measures)).blueprint(settings.find("algorithm"));
    }

    static AggregateCall call(Setting sql, Input input) {
        try {
            return input.compiler().aggregate(sql.text(), input.schema());
        } catch (ExpressionException e) {
            throw sql.errorAt(e.offset(), e.getMessage());
        }
    }
}
