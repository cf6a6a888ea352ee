package dev.freshet.engine.flow;

import dev.freshet.engine.flow.driver.OperatorDriver;
import dev.freshet.engine.flow.driver.QueueElement;
import dev.freshet.engine.flow.driver.RowWatcher;
import dev.freshet.engine.plan.PlanNode;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Moves elements from a node's input queues to its {@link OperatorDriver}, and the results into its output queue. */
final class OperatorTask extends ReadingTask {
    /** This task may work on a position once the other has completed that one less the lead. */
    private record Gate(FlowTask other, int lead) {}

    private final OperatorDriver driver;
    private final int[] ports;
    private final PackQueue output;
    private final List<Gate> gates = new ArrayList<>();
    private final List<RowWatcher> watchers = new CopyOnWriteArrayList<>();

    OperatorTask(PlanNode node, OperatorDriver driver, PackQueue output, long startPosition) {
        super(node.name(), Order.ONE_BY_ONE, startPosition);
        this.driver = driver;
        this.ports = node.isSource()
                ? new int[] {0}
                : node.inputs().stream().mapToInt(PlanNode.Edge::port).toArray();
        this.output = output;
    }

    /** Makes the tasks own a shared state in turns: in this order within a position, and position after position. */
    static void takeTurns(List<OperatorTask> sharers) {
        for (int i = 0; sharers.size() > 1 && i < sharers.size(); i++) {
            OperatorTask previous = sharers.get(Math.floorMod(i - 1, sharers.size()));
            sharers.get(i).gates.add(new Gate(previous, i == 0 ? 1 : 0));
            previous.followers().add(sharers.get(i));
        }
    }

    PackQueue output() {
        return output;
    }

    /** Any thread may add to them, or take away. */
    List<RowWatcher> watchers() {
        return watchers;
    }

    @Override
    boolean hasWork() {
        for (Gate gate : gates) {
            if (gate.other().completedPosition + gate.lead() <= completedPosition) {
                return false;
            }
        }
        return super.hasWork();
    }

    @Override
    boolean work() {
        QueueElement delivery = taken();
        if (delivery instanceof QueueElement.Rows
                || (delivery instanceof QueueElement.Rejects && mustPassOnRejects())
                || endsPosition()) {
            driver.advance(ports[currentInput()], delivery);
        }
        if (!watchers.isEmpty()) {
            watchers.forEach(driver.collector()::show);
        }
        return true;
    }

    @Override
    void finish() {
        rowsOut += driver.collector().drainTo(output::add);
        if (!driver.hasMore()) {
            consume();
        }
    }
}
