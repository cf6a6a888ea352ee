package dev.freshet.engine.flow;

import dev.freshet.engine.flow.driver.QueueElement;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A task with input queues, which it reads one log position at a time.
 */
abstract class ReadingTask extends FlowTask {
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
    /** The other inputs that hold something. Like the count of rows, it saves a scan of what may be thousands. */
    private final BitSet readable = new BitSet();

    private long rowsArrived;
    private int current;
    private @Nullable QueueElement taken;

    ReadingTask(String name, Order inputOrder, long startPosition) {
        super(name, startPosition);
        this.inputOrder = inputOrder;
    }

    final void read(PackQueue queue, FlowTask writer) {
        int input = inputs.size();
        inputs.add(queue.newHead(delivery -> {
            rowsArrived += delivery.rowCount();
            review(input);
        }));
        writer.followers().add(this);
    }

    @Override
    boolean hasWork() {
        return nextInput() >= 0;
    }

    @Override
    final long waitingRows() {
        return rowsArrived - rowsIn;
    }

    @Override
    final void begin() {
        current = nextInput();
        taken = inputs.get(current).peek();
    }

    /** The delivery that this step is about. */
    final QueueElement taken() {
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
        return taken instanceof QueueElement.End && ended.cardinality() == inputs.size() - 1;
    }

    /** Takes the delivery off its queue. */
    final void consume() {
        QueueElement delivery = taken();
        rowsIn += delivery.rowCount();
        inputs.get(current).advance();
        if (endsPosition()) {
            completedPosition = delivery.moment().position();
            ended.clear();
            for (int input = 0; input < inputs.size(); input++) {
                review(input);
            }
        } else if (delivery instanceof QueueElement.End) {
            ended.set(current);
        }
        review(current);
        taken = null;
    }

    private void review(int input) {
        readable.set(input, !ended.get(input) && inputs.get(input).peek() != null);
    }

    /** The input to take from next, or -1 if there is nothing to take. */
    private int nextInput() {
        int input = readable.nextSetBit(0);
        return inputOrder == Order.AS_THEY_COME || input == ended.nextClearBit(0) ? input : -1;
    }
}
