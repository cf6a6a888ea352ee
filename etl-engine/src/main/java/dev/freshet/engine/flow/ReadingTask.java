package dev.freshet.engine.flow;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A task with input queues. At each log position it takes all of the first input, then all of the second, and so on.
 * That order, and not the order of arrival, is what makes results the same under every schedule.
 */
abstract class ReadingTask extends Task {
    private final List<PackQueue.Head> inputs = new ArrayList<>();
    private int current;
    private @Nullable Delivery taken;

    ReadingTask(String name, long startPosition) {
        super(name, startPosition);
    }

    final void read(PackQueue queue, Task writer) {
        inputs.add(queue.newHead());
        writer.followers().add(this);
    }

    @Override
    boolean hasWork() {
        return inputs.get(current).peek() != null;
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
        return taken instanceof Delivery.End && current == inputs.size() - 1;
    }

    /** Takes the delivery off its queue. */
    final void consume() {
        Delivery delivery = taken();
        rowsIn += delivery.rowCount();
        inputs.get(current).advance();
        if (endsPosition()) {
            completedPosition = delivery.moment().position();
        }
        if (delivery instanceof Delivery.End) {
            current = (current + 1) % inputs.size();
        }
        taken = null;
    }
}
