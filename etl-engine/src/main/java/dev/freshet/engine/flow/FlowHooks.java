package dev.freshet.engine.flow;

import dev.freshet.engine.plan.PlanNode;
import dev.freshet.engine.step.Moment;
import dev.freshet.engine.step.Operator;
import dev.freshet.engine.step.OperatorContext;
import dev.freshet.records.block.LogEntry;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.LongSupplier;

/**
 * The parts of a {@link Dataflow} that an offline run or a simulation replaces.
 *
 * @param nanoClock times turns, and so decides their order
 * @param operators is asked for each node, in the plan's order
 * @param keepsRejects whether steps keep their rejected rows in the state, for a replay
 * @param moments describes each log entry to the operators
 */
public record FlowHooks(
        LongSupplier nanoClock,
        BiFunction<PlanNode, OperatorContext, Operator> operators,
        boolean keepsRejects,
        Function<LogEntry, Moment> moments) {
    /** The system's clock, each step's own operator, and rejects that can be replayed. */
    public static final FlowHooks USUAL = new FlowHooks(
            System::nanoTime, (node, context) -> node.blueprint().newOperator(context), true, Moment::new);

    public FlowHooks withClock(LongSupplier other) {
        return new FlowHooks(other, operators, keepsRejects, moments);
    }

    public FlowHooks withOperators(BiFunction<PlanNode, OperatorContext, Operator> others) {
        return new FlowHooks(nanoClock, others, keepsRejects, moments);
    }

    public FlowHooks withMoments(Function<LogEntry, Moment> others) {
        return new FlowHooks(nanoClock, operators, keepsRejects, others);
    }

    /** For a flow whose state ends with it. */
    public FlowHooks withoutReplays() {
        return new FlowHooks(nanoClock, operators, false, moments);
    }
}
