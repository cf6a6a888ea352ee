package dev.freshet.engine.flow.driver;

import dev.freshet.engine.step.Operator;

/**
 * Makes the calls on one operator, in the order that its contract asks for. Each {@link #advance} does a bounded piece of
 * work, whose results the caller then takes from the collector.
 */
public final class OperatorDriver {
    private final Operator operator;
    private final PackFeeder feeder;
    private final OutputCollector collector;
    private boolean resuming;

    public OperatorDriver(Operator operator, OutputCollector collector) {
        this.operator = operator;
        this.feeder = new PackFeeder(operator);
        this.collector = collector;
    }

    public OutputCollector collector() {
        return collector;
    }

    /**
     * Works on rows, passes rejects on, or ends the position. The caller brings the same delivery for as long as this
     * {@link #hasMore}, and of a position's ends only that of the last input.
     */
    public void advance(int port, QueueElement delivery) {
        collector.workOn(delivery.moment());
        if (resuming) {
            operator.resume(collector);
        } else if (delivery instanceof QueueElement.Rows rows) {
            feeder.feed(port, rows.rows(), collector);
        } else if (delivery instanceof QueueElement.End) {
            operator.endPosition(collector);
        }
        resuming = operator.hasMore();
        if (!resuming && !(delivery instanceof QueueElement.Rows)) {
            collector.pass(delivery);
        }
    }

    public boolean hasMore() {
        return resuming || feeder.hasMore();
    }
}
