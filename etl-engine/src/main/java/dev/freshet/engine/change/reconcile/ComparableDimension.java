package dev.freshet.engine.change.reconcile;

import dev.freshet.engine.change.backfill.Backfill;
import dev.freshet.engine.flow.driver.StoredStep;
import dev.freshet.engine.operators.dimension.CurrentVersions;
import dev.freshet.engine.plan.PlanNode;
import dev.freshet.engine.state.StateStore;
import dev.freshet.engine.step.Adopting;
import dev.freshet.records.type.Schema;
import java.time.ZoneId;
import java.util.List;

/**
 * A dimension whose open versions can be compared with the rows of its input. Its table is compared with its state, and
 * that alone would hide a change which the dimension has rejected.
 *
 * @param schema the columns that are compared, those of the key included
 */
public record ComparableDimension(PlanNode node, Schema schema, List<String> key, ZoneId zone) {
    /** The backfill must have run. */
    public Adopting.Rows expected(Backfill backfill) {
        return backfill.rowsOf(node.input(0));
    }

    public Adopting.Rows found(StateStore state) {
        return ((CurrentVersions) new StoredStep(node, state, zone).newOperator())::forEachCurrent;
    }
}
