package dev.freshet.engine.operators;

import static dev.freshet.records.Messages.quote;

import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Input;
import dev.freshet.engine.step.StepContext;
import dev.freshet.engine.step.StepKind;
import dev.freshet.pipeline.Form;
import dev.freshet.pipeline.Names;
import dev.freshet.pipeline.Setting;
import dev.freshet.records.type.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** {@code rename: {OLD: NEW}} renames columns all at once, so two can swap names. Renaming a hidden column shows it. */
final class Rename implements StepKind {
    @Override
    public String name() {
        return "rename";
    }

    @Override
    public String meaning() {
        return "Renames columns, as in {old: new}.";
    }

    @Override
    public Form form() {
        return Form.namedInAnyOrder(Form.text());
    }

    @Override
    public Blueprint plan(StepContext step) {
        Input input = step.input();
        List<String> names = new ArrayList<>(input.schema().names());
        for (Setting.Entry entry : step.settings().entries()) {
            names.set(input.schema().indexOf(input.column(entry.key()).name()), Names.column(entry.value()));
        }
        for (Setting.Entry entry : step.settings().entries()) {
            if (Collections.frequency(names, entry.value().text()) > 1) {
                throw entry.value()
                        .error("two columns would be named "
                                + quote(entry.value().text()) + "; rename the other too");
            }
        }
        List<Blueprint.OutputColumn> unchanged = Blueprint.over(input).columns();
        Blueprint blueprint = Blueprint.over(input).suppressesAll();
        for (int i = 0; i < names.size(); i++) {
            Field field = input.schema().field(i);
            if (field.name().equals(names.get(i))) {
                blueprint.puts(unchanged.get(i));
            } else {
                blueprint.carries(field.named(names.get(i)), input, field.name());
            }
        }
        return blueprint
                .passesRows()
                .ignoresHistory(true)
                .runs(context -> (port, rows, out) -> out.emit(rows.withColumns(context.schema(), rows.columns())));
    }
}
