package dev.freshet.adsa.forecast;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The answer of {@code freshet predict} and {@code /api/forecast}. Measured figures are those of the measured rate, and
 * the models' those of the scaled one. A figure is null where it has no bound, or was not measured.
 *
 * @param load the rate, as a share of the capacity
 * @param total mean freshness, and the rows in all queues
 * @param groups those that get rows
 * @param catchUpSeconds how long the backlog of an outage of {@code outageSeconds} takes to drain
 * @param tuning only where a target was given
 */
public record Prediction(
        double scale,
        double rowsPerSecond,
        Basis measured,
        List<Queue> queues,
        Queue total,
        String bottleneck,
        @Nullable Double capacityRowsPerSecond,
        double load,
        boolean overloaded,
        @Nullable Double meanFreshnessSeconds,
        @Nullable Double p99FreshnessSeconds,
        List<Group> groups,
        double outageSeconds,
        @Nullable Double catchUpSeconds,
        @Nullable Tuning tuning,
        List<Warning> warnings) {
    /** What the prediction rests on. {@code at} is an instant. */
    public record Basis(
            String at,
            double seconds,
            long commits,
            double rowsPerSecond,
            double meanFreshnessSeconds,
            double p99FreshnessSeconds) {}

    /**
     * A place where rows wait.
     *
     * @param kind {@code sender}, {@code log}, {@code step}, {@code group} or {@code total}
     * @param load the share of its limit, at this rate's costs
     */
    public record Queue(
            String kind, String name, double rowsPerSecond, double load, Stay measured, Stay jackson, Stay refined) {}

    /** A row's mean time in a queue, service included, and the mean number of rows there. */
    public record Stay(@Nullable Double seconds, @Nullable Double rows) {
        static final Stay UNKNOWN = new Stay(null, null);

        static Stay of(double seconds, double rows) {
            return new Stay(bounded(seconds), bounded(rows));
        }
    }

    /** One commit group's mean freshness. */
    public record Group(
            String name, double measuredSeconds, @Nullable Double refinedSeconds) {}

    /** The fewest workers and the largest blocks with which every group meets a target for mean freshness; or else the best there is. The freshness is the stalest group's. */
    public record Tuning(
            double targetSeconds,
            boolean met,
            int workers,
            double lingerSeconds,
            double blockRows,
            @Nullable Double meanFreshnessSeconds) {}

    /** A reason to trust the figures less. Programs may rely on the kind, and people read the message. */
    public record Warning(String kind, String message) {}

    static @Nullable Double bounded(double figure) {
        return Double.isFinite(figure) ? figure : null;
    }
}
