package dev.freshet.adsa.watch;

import dev.freshet.engine.flow.FlowStatistics;
import java.time.Duration;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The rates between two readings of one staging area. */
record ReadingInterval(CounterReading earlier, CounterReading now) {
    /** Up to this beyond a group's own pace, a backlog is only what is on its way. */
    static final Duration IN_FLIGHT = Duration.ofSeconds(1);

    static double seconds(Duration duration) {
        return duration.toNanos() / 1e9;
    }

    double perSecond(ToDoubleFunction<CounterReading> counter) {
        double seconds = (now.nanos() - earlier.nanos()) / 1e9;
        return seconds <= 0 ? 0 : growth(counter) / seconds;
    }

    /** The rate of a counter of the plan's node with this index. The intake comes before them. */
    double perSecond(int node, ToDoubleFunction<FlowStatistics.Step> counter) {
        return perSecond(reading -> counter.applyAsDouble(step(reading, node)));
    }

    static FlowStatistics.Step step(CounterReading reading, int node) {
        return reading.status().flow().steps().get(node + 1);
    }

    /** The mean over the groups' commits; null if there was none. */
    @Nullable
    Double freshnessSeconds(List<String> groups) {
        double commits = 0;
        double seconds = 0;
        for (String group : groups) {
            commits += growth(reading -> reading.outcomes().of(group).count());
            seconds += growth(reading -> reading.outcomes().of(group).freshnessSeconds());
        }
        return commits == 0 ? null : seconds / commits;
    }

    StatusReport.Backlog backlog() {
        long entries = entries(now);
        double shrinkage = -perSecond(ReadingInterval::entries);
        double inflow = perSecond(reading -> reading.log().appendedBytes());
        Double catchUp = null;
        if (new LagJudge(now).mostOverdue().compareTo(IN_FLIGHT) < 0) {
            catchUp = 0.0;
        } else if (shrinkage > 0) {
            catchUp = entries / shrinkage;
        }
        return new StatusReport.Backlog(
                entries,
                catchUp,
                now.log().bytes(),
                now.log().roomBytes(),
                inflow > 0 ? now.log().roomBytes() / inflow : null);
    }

    private double growth(ToDoubleFunction<CounterReading> counter) {
        return counter.applyAsDouble(now) - counter.applyAsDouble(earlier);
    }

    private static long entries(CounterReading reading) {
        StagingStatus status = reading.status();
        return status.groups().stream().mapToLong(status::backlog).max().orElse(0);
    }
}
