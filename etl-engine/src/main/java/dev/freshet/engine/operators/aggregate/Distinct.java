package dev.freshet.engine.operators.aggregate;

import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Input;
import dev.freshet.engine.step.StepContext;
import dev.freshet.engine.step.StepKind;
import dev.freshet.pipeline.Form;
import java.util.List;

/** {@code distinct: [COLUMN]} is SQL's {@code SELECT DISTINCT} of these columns, and {@code distinct: all} of all. */
public final class Distinct implements StepKind {
    @Override
    public String name() {
        return "distinct";
    }

    @Override
    public String meaning() {
        return "One row for each combination of these columns, or of all.";
    }

    @Override
    public Form form() {
        return Form.names();
    }

    @Override
    public Blueprint plan(StepContext step) {
        Input input = step.input();
        List<String> columns =
                step.settings().toString().equals("all") ? input.shape().visible() : input.columns(step.settings());
        if (columns.isEmpty()) {
            throw step.settings().error("name at least one column, or write \"distinct: all\"");
        }
        return new Grouping(input, columns, null, List.of()).blueprint();
    }
}
