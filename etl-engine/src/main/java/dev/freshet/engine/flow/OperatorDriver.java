package dev.freshet.engine.flow;

import dev.freshet.engine.step.Operator;

/**
 * Makes the calls on one operator, in the order that its contract asks for. Each {@link #advance} does a bounded piece of
 * work, whose results the caller then takes from the collector.
 */
final class OperatorDriver {
    private final Operator operator;
    private final Feeder feeder;
    private final Collector collector;
    private boolean resuming;

    OperatorDriver(Operator operator, Collector collector) {
        this.operator = operator;
        this.feeder = new Feeder(operator);
        this.collector = collector;
    }

    Collector collector() {
        return collector;
    }

    /**
     * Works on rows, passes rejects on, or ends the position. The caller brings the same delivery for as long as this
     * {@link #hasMore}, and of a position's ends only that of the last input.
     */
    void advance(int port, Delivery delivery) {
        collector.workOn(delivery.moment());
        if (resuming) {
            operator.resume(collector);
        } else if (delivery instanceof Delivery.Rows rows) {
            feeder.feed(port, rows.rows(), collector);
        } else if (delivery instanceof Delivery.End) {
            operator.endPosition(collector);
        }
        resuming = operator.hasMore();
        if (!resuming && !(delivery instanceof Delivery.Rows)) {
            collector.pass(delivery);
        }
    }

    boolean hasMore() {
        return resuming || feeder.hasMore();
    }
}
