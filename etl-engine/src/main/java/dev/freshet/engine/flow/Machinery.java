package dev.freshet.engine.flow;

import dev.freshet.engine.plan.Node;
import dev.freshet.engine.step.Operator;
import dev.freshet.engine.step.OperatorContext;
import java.util.function.BiFunction;
import java.util.function.LongSupplier;

/**
 * The parts of a {@link Flow} that an offline run or a simulation replaces.
 *
 * @param nanoClock times turns, and so decides their order
 * @param operators is asked for each node, in the plan's order
 */
public record Machinery(LongSupplier nanoClock, BiFunction<Node, OperatorContext, Operator> operators) {
    /** The system's clock, and each step's own operator. */
    public static final Machinery USUAL =
            new Machinery(System::nanoTime, (node, context) -> node.blueprint().newOperator(context));

    public Machinery withClock(LongSupplier other) {
        return new Machinery(other, operators);
    }

    public Machinery withOperators(BiFunction<Node, OperatorContext, Operator> others) {
        return new Machinery(nanoClock, others);
    }
}
