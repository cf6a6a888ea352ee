package dev.freshet.adsa.updates;

import static java.util.Objects.requireNonNull;

import dev.freshet.adsa.schedule.Task;
import dev.freshet.adsa.schedule.TrackLoad;
import dev.freshet.adsa.schedule.UpdateScheduler;
import dev.freshet.pipeline.Pipeline;
import dev.freshet.records.spec.ViewSpec;
import dev.freshet.warehouse.load.LoadStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** The scheduler, and all that threads share around it. Every use of it holds its lock. */
final class Board {
    static final LoadStatus WELL = new LoadStatus(LoadStatus.State.RUNNING, "");

    final Timeline timeline = new Timeline();
    final TaskGraph graph;
    final UpdateScheduler scheduler;

    /** Writing down how fresh everything is takes a connection too. */
    final Task publishing = Task.group("freshness", 1, Duration.ofSeconds(1));

    private final LongSupplier logEnd;
    private final Consumer<Task> runner;
    private final Map<Task, GroupTurns> turns = new HashMap<>();
    private final Map<String, LoadStatus> failures = new HashMap<>();

    /** @param runner starts a job that is not a commit, and does not wait for it */
    Board(Pipeline pipeline, TaskGraph graph, LongSupplier logEnd, Consumer<Task> runner) {
        this.graph = graph;
        this.logEnd = logEnd;
        this.runner = runner;
        List<Task> tasks = graph.tasks();
        tasks.add(publishing);
        this.scheduler = new UpdateScheduler(
                tasks, pipeline.warehouse().connections(), pipeline.updates(), timeline.nanosAt(0), timeline::nowNanos);
        graph.groups().values().forEach(group -> turns.put(group, new GroupTurns(this, group)));
    }

    GroupTurns turns(String group) {
        return requireNonNull(turns.get(graph.groups().get(group)));
    }

    void dispatch() {
        scheduler.dispatch(task -> {
            GroupTurns group = turns.get(task);
            if (group == null) {
                runner.accept(task);
            } else {
                group.started();
            }
        });
    }

    /** Brings every freshness up to the present, which it returns, and starts what is due. */
    long observe() {
        long now = timeline.nowNanos();
        long end = logEnd.getAsLong();
        turns.values().forEach(group -> group.observe(end, now));
        scheduler.tick();
        dispatch();
        return now;
    }

    /** Notes how a view's refresh went, and returns whether that is news. */
    boolean note(Task view, LoadStatus status) {
        return !status.equals(
                Optional.ofNullable(failures.put(view.name(), status)).orElse(WELL));
    }

    /** By view, its own trouble, or else that of a view which it reads. */
    Map<String, LoadStatus> troubles() {
        Map<String, LoadStatus> troubles = new LinkedHashMap<>();
        for (ViewSpec view : graph.views().values()) {
            LoadStatus status = failures.getOrDefault(view.name(), WELL);
            for (String input : view.inputs()) {
                status = status.equals(WELL) ? troubles.getOrDefault(input, WELL) : status;
            }
            troubles.put(view.name(), status);
        }
        return troubles;
    }

    /** By table and view, as far as it is known. */
    Map<String, Long> freshMicros() {
        observe();
        Map<String, Long> fresh = new LinkedHashMap<>();
        graph.tables().forEach((table, group) -> fresh.put(table, timeline.wallMicrosAt(group.freshNanos())));
        graph.views().keySet().stream()
                .filter(scheduler::wasRefreshed)
                .forEach(view -> fresh.put(view.name(), timeline.wallMicrosAt(view.freshNanos())));
        return fresh;
    }

    UpdateStatus status() {
        long now = observe();
        List<UpdateStatus.Table> tables = new ArrayList<>();
        graph.tables()
                .forEach((table, group) -> tables.add(new UpdateStatus.Table(table, group.name(), age(group, now))));
        Map<String, LoadStatus> troubles = troubles();
        List<UpdateStatus.View> views = graph.views().keySet().stream()
                .map(view -> new UpdateStatus.View(
                        view.name(),
                        scheduler.wasRefreshed(view) ? Optional.of(age(view, now)) : Optional.empty(),
                        troubles.getOrDefault(view.name(), WELL),
                        Duration.ofNanos((long) view.costNanos())))
                .toList();
        List<UpdateStatus.Track> tracks = new ArrayList<>();
        for (TrackLoad load : scheduler.loads()) {
            tracks.add(new UpdateStatus.Track(
                    tracks.size() + 1,
                    load.tasks(),
                    Duration.ofNanos((long) load.longestJobNanos()),
                    Duration.ofNanos(load.tasks() == 0 ? 0 : (long) load.shortestPeriodNanos()),
                    scheduler.utilisation(tracks.size())));
        }
        return new UpdateStatus(tables, views, tracks);
    }

    private static Duration age(Task task, long nowNanos) {
        return Duration.ofNanos(Math.max(0, nowNanos - task.freshNanos()));
    }
}
