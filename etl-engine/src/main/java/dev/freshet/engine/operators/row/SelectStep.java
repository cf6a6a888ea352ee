package dev.freshet.engine.operators.row;

import dev.freshet.engine.logical.Operation;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Input;
import dev.freshet.engine.step.PlanningContext;
import java.util.List;

/** Plans a {@code select}, which copies no value. */
public final class SelectStep {
    private SelectStep() {}

    public static Blueprint plan(Operation.Select select, PlanningContext step) {
        Input input = step.input();
        List<String> selected = input.columns(select.columns());
        Blueprint blueprint =
                Blueprint.over(input).suppresses(input.shape().visible()).suppresses(selected);
        selected.forEach(name -> blueprint.carries(input.schema().field(name), input, name));
        return blueprint.passesRows().ignoresHistory(true).runs(context -> {
            int[] kept = input.schema().indexesOf(context.schema().names());
            return (port, rows, out) -> out.emit(rows.withColumns(context.schema(), List.of(rows.columns(kept))));
        });
    }
}
