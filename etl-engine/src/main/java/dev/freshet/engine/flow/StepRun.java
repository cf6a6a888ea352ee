package dev.freshet.engine.flow;

import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.plan.PlanNode;
import dev.freshet.engine.state.StateStore;
import dev.freshet.engine.step.Moment;
import dev.freshet.engine.step.Operator;
import dev.freshet.engine.step.OperatorContext;
import dev.freshet.records.block.Reject;
import dev.freshet.records.pack.RowPack;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** One step with its state and its rejects, for a caller that moves the rows itself, a whole position at a time. */
public final class StepRun {
    private final Collector collector;
    private final Operator operator;
    private final Feeder feeder;
    private final int firstRejectNumber;

    /** Copies of one step must number their rejects apart, which is what {@code firstRejectNumber} is for. */
    public StepRun(Plan plan, PlanNode node, StateStore store, int firstRejectNumber) {
        int packSize = plan.pipeline().engine().packSize();
        OperatorContext context = new Wiring.Context(node, packSize, store);
        this.collector = new Collector(node, packSize);
        this.operator = new RejectKeeper(
                node,
                node.blueprint().newOperator(context),
                collector,
                context,
                plan.pipeline().zone());
        this.feeder = new Feeder(operator);
        this.firstRejectNumber = firstRejectNumber;
    }

    /** Takes all of a position, input after input, and returns all that the step puts out for it. */
    public List<RowPack> run(
            Moment moment,
            List<PlanNode.Edge> inputs,
            Function<PlanNode.Edge, List<RowPack>> rows,
            Consumer<Reject> rejects) {
        collector.workOn(moment);
        collector.numberRejectsFrom(firstRejectNumber);
        for (PlanNode.Edge input : inputs) {
            rows.apply(input).forEach(pack -> feed(input.port(), pack));
        }
        operator.endPosition(collector);
        finishWork();
        return collector.endPosition(rejects);
    }

    private void feed(int port, RowPack pack) {
        do {
            feeder.feed(port, pack, collector);
            finishWork();
        } while (feeder.hasMore());
    }

    private void finishWork() {
        while (operator.hasMore()) {
            operator.resume(collector);
        }
    }
}
