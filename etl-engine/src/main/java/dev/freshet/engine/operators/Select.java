package dev.freshet.engine.operators;

import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Input;
import dev.freshet.engine.step.StepContext;
import dev.freshet.engine.step.StepKind;
import dev.freshet.pipeline.Form;
import java.util.List;

/** {@code select: [COLUMN]} keeps these columns, in this order. Listing a hidden column shows it. */
final class Select implements StepKind {
    @Override
    public String name() {
        return "select";
    }

    @Override
    public String meaning() {
        return "Keeps these columns, in this order.";
    }

    @Override
    public Form form() {
        return Form.names();
    }

    @Override
    public Blueprint plan(StepContext step) {
        Input input = step.input();
        List<String> selected = input.columns(step.settings());
        if (selected.isEmpty()) {
            throw step.settings().error("select at least one column");
        }
        Blueprint blueprint =
                Blueprint.over(input).suppresses(input.shape().visible()).suppresses(selected);
        selected.forEach(name -> blueprint.carries(input.schema().field(name), input, name));
        return blueprint.passesRows().ignoresHistory(true).runs(context -> {
            int[] kept = input.schema().indexesOf(context.schema().names());
            return (port, rows, out) -> out.emit(rows.withColumns(context.schema(), List.of(rows.columns(kept))));
        });
    }
}
