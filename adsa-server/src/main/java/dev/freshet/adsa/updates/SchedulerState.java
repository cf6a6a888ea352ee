package dev.freshet.adsa.updates;

import static java.util.Objects.requireNonNull;

import dev.freshet.adsa.schedule.TrackLoad;
import dev.freshet.adsa.schedule.UpdateScheduler;
import dev.freshet.adsa.schedule.UpdateTask;
import dev.freshet.engine.plan.Plan;
import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.records.spec.ViewSpec;
import dev.freshet.warehouse.Freshness;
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
final class SchedulerState {
    static final LoadStatus WELL = new LoadStatus(LoadStatus.State.RUNNING, "");

    final SchedulerClock timeline = new SchedulerClock();
    final SourceTracker sources;

    /** Where the log ended at each look. Unlike the times in the log, it is right whatever the wall clock does. */
    final RisingSeries logEnds = new RisingSeries();

    final TaskGraph graph;
    final UpdateScheduler scheduler;

    /** Writing down how fresh everything is takes a connection too. */
    final UpdateTask publishing = UpdateTask.group("freshness", 1, Duration.ofSeconds(1));

    private final LongSupplier logEnd;
    private final Consumer<UpdateTask> runner;
    private final Map<UpdateTask, GroupTurns> turns = new HashMap<>();
    private final Map<String, LoadStatus> failures = new HashMap<>();

    /** @param runner starts a job that is not a commit, and does not wait for it */
    SchedulerState(
            Plan plan,
            TaskGraph graph,
            List<ProgressFile.Entry> saved,
            LongSupplier logEnd,
            Consumer<UpdateTask> runner) {
        Pipeline pipeline = plan.pipeline();
        this.graph = graph;
        this.sources = new SourceTracker(plan, timeline, saved);
        this.logEnd = logEnd;
        this.runner = runner;
        List<UpdateTask> tasks = graph.tasks();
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
        logEnds.add(now, logEnd.getAsLong());
        turns.values().forEach(GroupTurns::observe);
        scheduler.tick();
        dispatch();
        return now;
    }

    /** Notes how a view's refresh went, and returns whether that is news. */
    boolean note(UpdateTask view, LoadStatus status) {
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
    Map<String, Freshness> freshness() {
        observe();
        Map<String, Freshness> fresh = new LinkedHashMap<>();
        graph.tables().forEach((table, group) -> fresh.put(table, freshness(table, group)));
        graph.views().keySet().stream()
                .filter(scheduler::wasRefreshed)
                .forEach(view -> fresh.put(view.name(), freshness(view.name(), view)));
        return fresh;
    }

    List<ProgressFile.Entry> progressEntries() {
        observe();
        return sources.toEntries(graph.groups().values().stream()
                .mapToLong(UpdateTask::freshNanos)
                .min()
                .orElseThrow());
    }

    UpdateStatus status() {
        long now = observe();
        List<UpdateStatus.Group> groups = graph.groups().values().stream()
                .map(group -> new UpdateStatus.Group(
                        group.name(),
                        SchedulerClock.age(group.freshNanos(), now),
                        turns(group.name()).busy(now)))
                .toList();
        List<UpdateStatus.Table> tables = new ArrayList<>();
        graph.tables()
                .forEach((table, group) ->
                        tables.add(new UpdateStatus.Table(table, group.name(), staleness(table, group, now))));
        Map<String, LoadStatus> troubles = troubles();
        List<UpdateStatus.View> views = graph.views().keySet().stream()
                .map(view -> new UpdateStatus.View(
                        view.name(),
                        scheduler.wasRefreshed(view)
                                ? Optional.of(staleness(view.name(), view, now))
                                : Optional.empty(),
                        troubles.getOrDefault(view.name(), WELL),
                        Duration.ofNanos((long) view.costNanos()),
                        view.isRunning() ? SchedulerClock.age(view.startedNanos(), now) : Duration.ZERO))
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
        return new UpdateStatus(sources.status(), groups, tables, views, tracks);
    }

    private Freshness freshness(String relation, UpdateTask task) {
        SourceTracker.Reach reach = sources.reach(relation, task.freshNanos());
        return new Freshness(
                reach.complete() ? timeline.wallMicrosAt(reach.nanos()) : Freshness.NEVER_MICROS, reach.waitsFor());
    }

    private UpdateStatus.Staleness staleness(String relation, UpdateTask task, long nowNanos) {
        SourceTracker.Reach reach = sources.reach(relation, task.freshNanos());
        return new UpdateStatus.Staleness(
                SchedulerClock.age(reach.nanos(), nowNanos), reach.complete(), reach.waitsFor());
    }
}
