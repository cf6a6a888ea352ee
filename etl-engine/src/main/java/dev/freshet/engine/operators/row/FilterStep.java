package dev.freshet.engine.operators.row;

import dev.freshet.engine.expr.Expression;
import dev.freshet.engine.expr.RowFailures;
import dev.freshet.engine.logical.Operation;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Output;
import dev.freshet.engine.step.Pacing;
import dev.freshet.engine.step.PlanningContext;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowPack;
import java.util.Arrays;

/** Plans a {@code filter}, whose output is a selection over the same columns. */
public final class FilterStep {
    private FilterStep() {}

    public static Blueprint plan(Operation.Filter filter, PlanningContext step) {
        Expression condition = step.input().condition(filter.condition());
        return Blueprint.over(step.input())
                .reads(condition.columns())
                .paced(Pacing.IRREGULAR)
                .ignoresHistory(!condition.canFail())
                .resolvesTo(new Operation.Filter(filter.condition().spelledAs(condition)))
                .runs(context -> (port, rows, out) -> out.emit(matching(rows, condition, out)));
    }

    /** The rows where the condition is true. Those where it fails are rejected. */
    static RowPack matching(RowPack rows, Expression condition, Output out) {
        RowFailures failures = new RowFailures();
        Column verdicts = condition.evaluate(rows, failures);
        out.rejectFailed(rows, failures);
        int[] kept = new int[rows.size()];
        int count = 0;
        for (int row = 0; row < rows.size(); row++) {
            // True is 1, and both false and NULL are 0, so the loop needs no branch.
            kept[count] = row;
            count += (int) verdicts.getLong(row);
        }
        return count == rows.size() ? rows : rows.select(Arrays.copyOf(kept, count));
    }
}
