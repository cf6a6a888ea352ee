package dev.freshet.engine.operators.row;

import static dev.freshet.records.Messages.quote;

import dev.freshet.engine.logical.Operation;
import dev.freshet.engine.logical.Operation.NamePair;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Input;
import dev.freshet.engine.step.PlanningContext;
import dev.freshet.records.type.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Plans a {@code rename}. Renaming a hidden column shows it. */
public final class RenameStep {
    private RenameStep() {}

    public static Blueprint plan(Operation.Rename rename, PlanningContext step) {
        Input input = step.input();
        List<String> names = new ArrayList<>(input.schema().names());
        for (NamePair pair : rename.columns()) {
            names.set(
                    input.schema().indexOf(input.column(pair.left()).name()),
                    pair.right().text());
        }
        for (NamePair pair : rename.columns()) {
            if (Collections.frequency(names, pair.right().text()) > 1) {
                throw pair.right()
                        .error("two columns would be named "
                                + quote(pair.right().text()) + "; rename the other too");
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
