package dev.freshet.engine.operators.keyed;

import dev.freshet.engine.logical.Fingerprint;
import dev.freshet.engine.logical.Operation;
import dev.freshet.engine.logical.Operation.NamePair;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Input;
import dev.freshet.engine.step.Keeping;
import dev.freshet.engine.step.PlanningContext;
import dev.freshet.records.type.Field;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Plans a {@code lag}, which adds the values of the group's previous row, in order of arrival. */
public final class LagStep {
    private LagStep() {}

    public static Blueprint plan(Operation.Lag lag, PlanningContext step) {
        Input input = step.input();
        List<String> by = input.columns(lag.by());
        Blueprint blueprint = Blueprint.over(input);
        Map<String, String> lagged = new LinkedHashMap<>();
        for (NamePair value : lag.values()) {
            String name = input.newColumn(value.left());
            Field field = input.column(value.right());
            blueprint.creates(field.named(name).orNull(), List.of(field.name())).defines(name, Fingerprint.of(by));
            lagged.put(name, field.name());
        }
        return blueprint
                .reads(by)
                .passesRows()
                .keeps(Keeping.ANSWERS)
                .shows(RowIdentity.needs(input.shape()))
                .remembers(
                        "each group's last values" + (input.shape().changing() ? ", and what each row was given" : ""),
                        by)
                .runs(context -> new LagOperator(input, by, lagged, context));
    }
}
