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
 * The parts of a {@link Flow} that an offline run or a simulation replaces.
 *
 * @param nanoClock times turns, and so decides their order
 * @param operators is asked for each node, in the plan's order
 * @param keepsRejects whether steps keep their rejected rows in the state, for a replay
 * @param moments describes each log entry to the operators
 */
public record Machinery(
        LongSupplier nanoClock,
        BiFunction<PlanNode, OperatorContext, Operator> operators,
        boolean keepsRejects,
        Function<LogEntry, Moment> moments) {
    /** The system's clock, each step's own operator, and rejects that can be replayed. */
    public static final Machinery USUAL = new Machinery(
            System::nanoTime, (node, context) -> node.blueprint().newOperator(context), true, Moment::new);

    public Machinery withClock(LongSupplier other) {
        return new Machinery(other, operators, keepsRejects, moments);
    }

    public Machinery withOperators(BiFunction<PlanNode, OperatorContext, Operator> others) {
        return new Machinery(nanoClock, others, keepsRejects, moments);
    }

    public Machinery withMoments(Function<LogEntry, Moment> others) {
        return new Machinery(nanoClock, operators, keepsRejects, others);
    }

    /** For a flow whose state ends with it. */
    public Machinery withoutReplays() {
        return new Machinery(nanoClock, operators, false, moments);
    }
}
