package dev.freshet.queueing.simulation;

import dev.freshet.queueing.flow.EtlQueue;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A source's block on its way. It passes every step, with rows or without, so that all keep the order of the log. */
final class SimulatedBlock {
    /** The rows that its source, and each step that has finished with it, gave out. */
    private final Map<String, Long> outputs = new HashMap<>();

    private final double bornSeconds;

    /** A block at one place, with the rows that it has there. */
    record Visit(SimulatedBlock block, long rows) {}

    /** @param bornSeconds when one of its rows, picked at random, was made; that row stands for them all */
    SimulatedBlock(double bornSeconds) {
        this.bornSeconds = bornSeconds;
    }

    double bornSeconds() {
        return bornSeconds;
    }

    void output(String from, long rows) {
        outputs.put(from, rows);
    }

    long rowsFrom(String from) {
        return outputs.getOrDefault(from, 0L);
    }

    boolean hasPassed(List<EtlQueue.Input> inputs) {
        return inputs.stream().allMatch(input -> outputs.containsKey(input.from()));
    }

    Visit visit(List<EtlQueue.Input> inputs) {
        return new Visit(
                this, inputs.stream().mapToLong(input -> rowsFrom(input.from())).sum());
    }
}
