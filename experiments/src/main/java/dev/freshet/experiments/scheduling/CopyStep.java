package dev.freshet.experiments.scheduling;

import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.StepContext;
import dev.freshet.engine.step.StepKind;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.ColumnBuilder;
import java.util.List;

/**
 * {@code copy: LABEL} gives its reader rows of its own, as an engine with no shared queues would. It copies only the
 * columns that are read further on. The label keeps the planner from merging two copies.
 */
final class CopyStep implements StepKind {
    @Override
    public String name() {
        return "copy";
    }

    @Override
    public Blueprint plan(StepContext step) {
        return Blueprint.over(step.input()).runs(context -> (port, rows, out) -> {
            List<Column> columns = rows.schema().names().stream()
                    .map(name -> context.isWanted(name) ? copy(rows.column(name)) : rows.column(name))
                    .toList();
            out.emit(rows.withColumns(context.schema(), columns));
        });
    }

    private static Column copy(Column column) {
        ColumnBuilder copy = new ColumnBuilder(column.type(), column.size());
        for (int row = 0; row < column.size(); row++) {
            copy.put(column, row);
        }
        return copy.build();
    }
}
