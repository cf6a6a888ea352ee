package dev.freshet.adsa.watch;

import static java.util.Objects.requireNonNull;

import dev.freshet.adsa.updates.UpdateStatus;
import dev.freshet.engine.plan.SourceLineage;
import dev.freshet.records.spec.GroupSpec;
import dev.freshet.warehouse.load.LoadStatus;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;

/** Judges each group, view and source of one reading by its own pace: the pause that the pipeline puts between commits. */
final class LagJudge {
    /** How far beyond its pace something may lag and still count as running. */
    private static final Duration TOLERANCE = Duration.ofSeconds(5);

    /** A refresh counts as stuck once it has taken this many times as long as usual, and the tolerance. */
    private static final int SLOWEST_REFRESH = 3;

    private static final int MOST_NAMED = 10;

    private final UpdateStatus updates;
    private final Map<String, Duration> groupPaces = new HashMap<>();

    /** That of the fastest group that each feeds. */
    private final Map<String, Duration> sourcePaces = new HashMap<>();

    LagJudge(CounterReading reading) {
        updates = reading.status().updates();
        for (GroupSpec group : reading.plan().pipeline().groups()) {
            groupPaces.put(group.name(), group.every());
        }
        SourceLineage.ofTables(reading.plan())
                .forEach((table, sources) -> sources.forEach(source -> sourcePaces.merge(
                        source, pace(table.group()), BinaryOperator.minBy(Comparator.naturalOrder()))));
    }

    HealthVerdict of(StagingStatus.Group group) {
        if (group.status().state() != LoadStatus.State.RUNNING) {
            return new HealthVerdict(
                    HealthVerdict.spelling(group.status().state()),
                    group.status().error());
        }
        UpdateStatus.Group figures = updates.group(group.name());
        return isBehind(figures) ? new HealthVerdict(HealthVerdict.BEHIND, waited(figures)) : HealthVerdict.WELL;
    }

    /** A first refresh may build the whole view, so it has no usual time to be held to. */
    HealthVerdict of(UpdateStatus.View view) {
        boolean hangs = view.status().state() == LoadStatus.State.RUNNING
                && view.staleness().isPresent()
                && view.refreshing()
                                .compareTo(view.cost()
                                        .multipliedBy(SLOWEST_REFRESH)
                                        .plus(TOLERANCE))
                        > 0;
        return hangs
                ? new HealthVerdict(
                        HealthVerdict.BEHIND,
                        "its refresh has run for " + words(view.refreshing()) + ", and usually takes "
                                + words(view.cost()))
                : new HealthVerdict(
                        HealthVerdict.spelling(view.status().state()),
                        view.status().error());
    }

    /** A source that is known to stand still gets no allowance for a slow group, since waiting will not mend it. */
    HealthVerdict of(UpdateStatus.Source source) {
        Duration pace =
                source.stall().isEmpty() ? sourcePaces.getOrDefault(source.name(), Duration.ZERO) : Duration.ZERO;
        if (source.lag().compareTo(pace.plus(TOLERANCE)) <= 0) {
            return HealthVerdict.WELL;
        }
        String age = source.read()
                ? "read only up to " + words(source.lag()) + " ago"
                : "not read to its end yet, after " + words(source.lag());
        return new HealthVerdict(
                HealthVerdict.STALE,
                age + ": "
                        + (source.stall().isEmpty() ? "its agent is behind, or waits for an answer" : source.stall()));
    }

    /** The verdict on the group that is most overdue, if it is behind. */
    Optional<HealthVerdict> ofLateGroups() {
        return updates.groups().stream()
                .max(Comparator.comparing(this::overdue))
                .filter(this::isBehind)
                .map(group -> new HealthVerdict(HealthVerdict.BEHIND, "group " + group.name() + ": " + waited(group)));
    }

    /** The verdict on the stalest source, which also names the next few that are stale. */
    Optional<HealthVerdict> ofStaleSources() {
        List<UpdateStatus.Source> stale = updates.sources().stream()
                .filter(source -> !of(source).equals(HealthVerdict.WELL))
                .sorted(Comparator.comparing(UpdateStatus.Source::lag).reversed())
                .toList();
        String others = stale.stream()
                .skip(1)
                .limit(MOST_NAMED)
                .map(UpdateStatus.Source::name)
                .collect(
                        Collectors.joining(", ", " (also stale: ", stale.size() > MOST_NAMED + 1 ? " and more)" : ")"));
        return stale.stream()
                .findFirst()
                .map(source -> new HealthVerdict(
                        HealthVerdict.STALE,
                        "source " + source.name() + " is " + of(source).reason() + (stale.size() > 1 ? others : "")));
    }

    /** The most by which any group's oldest row has waited longer than the group's pace. */
    Duration mostOverdue() {
        return updates.groups().stream()
                .map(this::overdue)
                .max(Comparator.naturalOrder())
                .orElse(Duration.ZERO);
    }

    private boolean isBehind(UpdateStatus.Group group) {
        return overdue(group).compareTo(TOLERANCE) > 0;
    }

    private static String waited(UpdateStatus.Group group) {
        return "rows have waited " + words(group.lag()) + " in the log for the steps or the warehouse";
    }

    private Duration overdue(UpdateStatus.Group group) {
        return group.lag().minus(pace(group.name()));
    }

    private Duration pace(String group) {
        return requireNonNull(groupPaces.get(group));
    }

    private static String words(Duration duration) {
        return FigureText.duration(ReadingInterval.seconds(duration));
    }
}
