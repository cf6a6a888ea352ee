package dev.freshet.adsa.watch;

import dev.freshet.engine.plan.Plan;
import dev.freshet.records.spec.ViewSpec;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Remembers recent readings, so that there are rates to report and a past to draw. It has no clock of its own. */
final class ReadingHistory {
    /**
     * One second of the past.
     *
     * @param behindSeconds by table and view: its staleness, or the freshness of that second's commits if that is more
     */
    record Sample(long at, double rowsPerSecond, Map<String, Double> behindSeconds) {}

    private static final int READINGS_PER_RATE = 5;
    private static final int SAMPLES_KEPT = 600;

    private final Supplier<CounterReading> staging;
    private final Instant started;
    private final Deque<CounterReading> recent = new ArrayDeque<>();
    private final Deque<Sample> history = new ArrayDeque<>();
    private Map<String, List<String>> viewInputs;

    ReadingHistory(Supplier<CounterReading> staging) {
        this.staging = staging;
        recent.add(staging.get());
        started = recent.getFirst().time();
        viewInputs = viewInputs(recent.getFirst().plan());
    }

    /** To be called once a second. */
    synchronized void sample() {
        CounterReading now = read();
        StatusReport second =
                new StatusReporter(new ReadingInterval(recent.getLast(), now), viewInputs).report(started);
        push(history, new Sample(second.at(), second.rowsPerSecond(), behindSeconds(second)), SAMPLES_KEPT);
        push(recent, now, READINGS_PER_RATE);
    }

    synchronized StatusReport report() {
        CounterReading now = read();
        return new StatusReporter(new ReadingInterval(recent.getFirst(), now), viewInputs).report(started);
    }

    synchronized List<Sample> historyAfter(long millis) {
        return history.stream().filter(sample -> sample.at() > millis).toList();
    }

    /** Counters start again at each swap of the plan, also where the new plan equals the old. */
    @SuppressWarnings("ReferenceEquality")
    private CounterReading read() {
        CounterReading now = staging.get();
        if (now.plan() != recent.getLast().plan()) {
            recent.clear();
            recent.add(now);
            viewInputs = viewInputs(now.plan());
        }
        return now;
    }

    /** Worked out once for a plan, since it parses the views' SQL. */
    private static Map<String, List<String>> viewInputs(Plan plan) {
        return plan.viewSpecs().stream().collect(Collectors.toMap(ViewSpec::name, ViewSpec::inputs));
    }

    /** Staleness at an instant mostly misses rows that take milliseconds, and commits say nothing of an outage. */
    private static Map<String, Double> behindSeconds(StatusReport report) {
        Map<String, Double> groups = new LinkedHashMap<>();
        report.groups()
                .forEach(group -> groups.put(group.name(), Objects.requireNonNullElse(group.freshnessSeconds(), 0.0)));
        Map<String, Double> behind = new LinkedHashMap<>();
        for (StatusReport.Table table : report.tables()) {
            behind.put(table.name(), Math.max(table.stalenessSeconds(), groups.getOrDefault(table.group(), 0.0)));
        }
        for (StatusReport.View view : report.views()) {
            if (view.stalenessSeconds() != null) {
                behind.put(view.name(), view.stalenessSeconds());
            }
        }
        return behind;
    }

    private static <T> void push(Deque<T> window, T newest, int size) {
        if (window.size() == size) {
            window.removeFirst();
        }
        window.addLast(newest);
    }
}
