package dev.freshet.engine.flow.admission;

import dev.freshet.engine.flow.driver.OutputCollector;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.plan.PlanNode;
import dev.freshet.engine.step.Moment;
import dev.freshet.records.block.Changes;
import dev.freshet.records.block.Reject;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Limits;
import java.util.List;
import java.util.function.Consumer;

/** Holds one source's changes to its columns, for a caller that moves the rows itself. */
public final class SourceGate {
    private final ChangeAdmission admission;
    private final OutputCollector collector;

    public SourceGate(Plan plan, PlanNode source) {
        this.admission = new ChangeAdmission(
                plan.pipeline().source(source.name()).orElseThrow().spec(),
                source,
                plan.pipeline().zone());
        this.collector = new OutputCollector(source, Limits.MAX_PACK_ROWS);
    }

    /** Returns the rows for the source's operator. The changes are those of the moment from this cause on. */
    public List<RowPack> admit(Moment moment, Changes changes, int firstCause, Consumer<Reject> rejects) {
        collector.workOn(moment);
        admission.admit(changes, firstCause, collector);
        return collector.endPosition(rejects);
    }
}
