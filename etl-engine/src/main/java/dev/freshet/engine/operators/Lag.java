package dev.freshet.engine.operators;

import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Input;
import dev.freshet.engine.step.Keeping;
import dev.freshet.engine.step.StepContext;
import dev.freshet.engine.step.StepKind;
import dev.freshet.pipeline.Form;
import dev.freshet.pipeline.Setting;
import dev.freshet.records.type.Field;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** {@code lag: {by, values: {NEW: COLUMN}}} adds the values of the group's previous row, in order of arrival. */
final class Lag implements StepKind {
    @Override
    public String name() {
        return "lag";
    }

    @Override
    public String meaning() {
        return "Adds values of the group's previous row.";
    }

    @Override
    public Form form() {
        return Form.keys()
                .optional("by", Form.names(), "The columns that make a group.")
                .required(
                        "values",
                        Form.named(Form.text()),
                        "Each new column, and the column whose previous value it holds.");
    }

    @Override
    public Blueprint plan(StepContext step) {
        Input input = step.input();
        Setting settings = step.settings();
        List<String> by = settings.find("by").map(input::columns).orElse(List.of());
        Blueprint blueprint = Blueprint.over(input);
        Map<String, String> lagged = new LinkedHashMap<>();
        for (Setting.Entry entry : settings.get("values").entries()) {
            String name = input.newColumn(entry.key());
            Field field = input.column(entry.value());
            blueprint.creates(field.named(name).orNull(), List.of(field.name())).defines(name, "by " + by);
            lagged.put(name, field.name());
        }
        if (lagged.isEmpty()) {
            throw settings.get("values").error("give at least one column, as in {last_price: price}");
        }
        return blueprint
                .reads(by)
                .passesRows()
                .keeps(Keeping.ANSWERS)
                .shows(RowIdentity.needs(input.shape()))
                .remembers(
                        "each group's last values" + (input.shape().changing() ? ", and what each row was given" : ""),
                        by)
                .describedAs("by " + by + " " + lagged)
                .runs(context -> new Lagging(input, by, lagged, context));
    }
}
