package dev.freshet.queueing.flow;

import dev.freshet.queueing.internal.Require;
import java.util.List;

/**
 * A step as a black box, in the taxonomy of Karakasidis, Vassiliadis and Pitoura, "ETL Queues for Active Data
 * Warehousing" (2005). It takes one block at a time. Every reader of a step gets all of its output, so rows are copied
 * where a Jackson network would route them, and gains stand in for probabilities.
 */
public record EtlQueue(String name, List<Input> inputs, Cost cost) {
    /** A source or step to read, and the rows that go out for each that comes in from it. */
    public record Input(String from, double gain) {
        public Input {
            Require.atLeast("the gain on rows from \"" + from + "\"", gain, 0);
        }
    }

    public EtlQueue {
        inputs = List.copyOf(inputs);
        Require.that(!inputs.isEmpty(), "step \"" + name + "\" needs an input");
    }

    /** Passes a share of its rows, and drops the others. */
    public static EtlQueue filter(String name, String from, double selectivity, Cost cost) {
        Require.probability("the selectivity of \"" + name + "\"", selectivity);
        return generic(name, cost, new Input(from, selectivity));
    }

    /** Gives one row for each that it takes. */
    public static EtlQueue transformer(String name, String from, Cost cost) {
        return generic(name, cost, new Input(from, 1));
    }

    /** Combines two inputs, as a join or a union does. */
    public static EtlQueue binary(String name, Input left, Input right, Cost cost) {
        return generic(name, cost, left, right);
    }

    /** Has any inputs and gains. An aggregate that takes back a total and gives the new one has a gain of up to 2. */
    public static EtlQueue generic(String name, Cost cost, Input... inputs) {
        return new EtlQueue(name, List.of(inputs), cost);
    }
}
