package dev.freshet.engine.flow;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A task with input queues, which it reads one log position at a time.
 */
abstract class ReadingTask extends Task {
    /** How the inputs take turns within a position. */
    enum Order {
        /** All of the first, then all of the second. That is what makes results the same under every schedule. */
        ONE_BY_ONE,
        /** Whichever has something, so that none piles up. For inputs that have no bearing on each other. */
        AS_THEY_COME
    }

    private final Order inputOrder;
    private final List<PackQueue.Head> inputs = new ArrayList<>();
    /** The inputs that are complete through the position being worked on. */
    private final BitSet ended = new BitSet();

    private int current;
    private @Nullable Delivery taken;

    ReadingTask(String name, Order inputOrder, long startPosition) {
        super(name, startPosition);
        this.inputOrder = inputOrder;
    }

    final void read(PackQueue queue, Task writer) {
        inputs.add(queue.newHead());
        writer.followers().add(this);
    }

    @Override
    boolean hasWork() {
        return nextInput() >= 0;
    }

    @Override
    final long waitingRows() {
        long rows = 0;
        for (PackQueue.Head input : inputs) {
            rows += input.waitingRows();
        }
        return rows;
    }

    @Override
    final void begin() {
        current = nextInput();
        taken = inputs.get(current).peek();
    }

    /** The delivery that this step is about. */
    final Delivery taken() {
        return Objects.requireNonNull(taken);
    }

    /** Which input it came from, counted in the order of {@link #read}. */
    final int currentInput() {
        return current;
    }

    final boolean mustPassOnRejects() {
        return inputs.get(current).carriesRejects();
    }

    final boolean endsPosition() {
        return taken instanceof Delivery.End && ended.cardinality() == inputs.size() - 1;
    }

    /** Takes the delivery off its queue. */
    final void consume() {
        Delivery delivery = taken();
        rowsIn += delivery.rowCount();
        inputs.get(current).advance();
        if (endsPosition()) {
            completedPosition = delivery.moment().position();
            ended.clear();
        } else if (delivery instanceof Delivery.End) {
            ended.set(current);
        }
        taken = null;
    }

    /** The input to take from next, or -1 if there is nothing to take. */
    private int nextInput() {
        for (int input = ended.nextClearBit(0); input < inputs.size(); input = ended.nextClearBit(input + 1)) {
            if (inputs.get(input).peek() != null) {
                return input;
            } else if (inputOrder == Order.ONE_BY_ONE) {
                break;
            }
        }
        return -1;
    }
}
