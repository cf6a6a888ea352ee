package dev.freshet.engine.batch;

import dev.freshet.engine.step.BlockingOperator;
import dev.freshet.engine.step.Operator;
import dev.freshet.engine.step.Output;
import dev.freshet.records.pack.RowPack;
import java.util.List;

/**
 * Runs a blocking operator in a flow. Offline, clock ticks come only after the input, and at each one the operator puts
 * out one pack. It could not put out all at one position: a reader takes its inputs one after another there, so the
 * queues would have to hold the whole result.
 */
final class BlockingOperatorAdapter implements Operator {
    private final BlockingOperator operator;
    private final List<BlockingOperatorAdapter> upstream;
    private volatile long lastPosition = Long.MAX_VALUE;

    /** Its input ends when all that are {@code upstream} have put out their last rows. */
    BlockingOperatorAdapter(BlockingOperator operator, List<BlockingOperatorAdapter> upstream) {
        this.operator = operator;
        this.upstream = upstream;
    }

    boolean isDone() {
        return lastPosition != Long.MAX_VALUE;
    }

    @Override
    public void accept(int port, RowPack rows, Output out) {
        operator.accept(port, rows, out);
    }

    @Override
    public void endPosition(Output out) {
        long position = out.moment().position();
        boolean inputEnded =
                out.moment().isTick() && upstream.stream().allMatch(other -> other.lastPosition <= position);
        if (inputEnded && !isDone() && !operator.emitNext(out)) {
            lastPosition = position;
        }
    }
}
