package dev.freshet.queueing.flow;

import dev.freshet.queueing.internal.Require;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.commons.math3.analysis.solvers.BrentSolver;

/**
 * How a flow will behave, by plain Jackson and by the refined model. Both count the batchers and the fixed delay alike,
 * so that they differ only in how they see queueing.
 */
public final class Forecast {
    /** A flow that bears this many times its rate is taken to have no limit. */
    private static final double BOUNDLESS_SCALE = 1e12;

    private final FlowTraffic traffic;
    private final Map<QueueId, Double> loads;
    private final PathDelays jackson;
    private final PathDelays refined;

    /** One queue's figures. Its load is the share of its limit; a batch server is busy for more than that. */
    public record Queue(
            QueueId id,
            double rowsPerSecond,
            double blocksPerSecond,
            double load,
            Residence jackson,
            Residence refined) {}

    /** What gives out first as all sources speed up alike, and at what rate of them all. Infinite if nothing does. */
    public record Capacity(QueueId bottleneck, double rowsPerSecond) {}

    private Forecast(Flow flow) {
        traffic = new FlowTraffic(flow);
        loads = traffic.loads();
        jackson = new PathDelays(traffic, new JacksonDelays(traffic));
        refined = new PathDelays(traffic, new RefinedDelays(traffic));
    }

    public static Forecast of(Flow flow) {
        return new Forecast(flow);
    }

    /** The queues, in the order in which rows pass them. */
    public List<Queue> queues() {
        return traffic.queues().stream().map(this::queue).toList();
    }

    public Queue queue(QueueId id) {
        Require.that(traffic.queues().contains(id), "no rows wait at \"" + id.name() + "\" in this flow");
        BlockStream blocks = traffic.into(id);
        double load = loads.getOrDefault(id, 0.0);
        return new Queue(id, blocks.rowsPerSecond(), blocks.perSecond(), load, jackson.at(id), refined.at(id));
    }

    /** Mean freshness, from a row's making to its commit and over all loaded rows, and the rows in all queues. */
    public Residence refined() {
        return refined.overall();
    }

    /** The refined mean freshness of one group's rows; 0 if it gets none. */
    public double freshnessSeconds(CommitGroup group) {
        return refined.ageAt(QueueId.group(group.name()));
    }

    /** As {@link #refined}, by plain Jackson, which takes a loader to be overloaded once it could not commit each block alone. */
    public Residence jackson() {
        return jackson.overall();
    }

    /** The servers that cannot keep up. If there are none, the refined figures are finite. */
    public List<QueueId> overloaded() {
        return loads.entrySet().stream()
                .filter(entry -> entry.getValue() >= 1)
                .map(Map.Entry::getKey)
                .toList();
    }

    /** The server that is nearest to its limit, or furthest beyond it. */
    public QueueId busiest() {
        return Collections.max(loads.entrySet(), Map.Entry.comparingByValue()).getKey();
    }

    /** Searches for the limit, since load is not proportional to rate: faster sources make larger, cheaper blocks. */
    public Capacity capacity() {
        double above = 1;
        while (busiestAt(above).getValue() < 1) {
            if (above > BOUNDLESS_SCALE) {
                return new Capacity(busiestAt(above).getKey(), Double.POSITIVE_INFINITY);
            }
            above *= 4;
        }
        double limit = new BrentSolver(1e-9, Double.MIN_NORMAL)
                .solve(1_000, scale -> scale == 0 ? -1 : busiestAt(scale).getValue() - 1, 0, above);
        return new Capacity(busiestAt(limit).getKey(), limit * traffic.flow().rowsPerSecond());
    }

    /**
     * How long the backlog of an outage of the staging area takes to drain, while the sources go on. Its blocks were
     * cut at today's rate, so today's loads apply, and not those at capacity.
     */
    public double catchUpSeconds(double outageSeconds) {
        Require.atLeast("the outage", outageSeconds, 0);
        if (!overloaded().isEmpty()) {
            return Double.POSITIVE_INFINITY;
        }
        double load = loads.entrySet().stream()
                .filter(entry -> entry.getKey().kind() != QueueId.Kind.SPOOL)
                .mapToDouble(Map.Entry::getValue)
                .max()
                .orElseThrow();
        return outageSeconds * load / (1 - load);
    }

    private Map.Entry<QueueId, Double> busiestAt(double scale) {
        return Collections.max(
                new FlowTraffic(traffic.flow().scaled(scale)).loads().entrySet(), Map.Entry.comparingByValue());
    }
}
