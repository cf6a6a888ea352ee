package dev.freshet.adsa.schedule;

import static java.util.Objects.requireNonNull;

import dev.freshet.pipeline.sections.UpdateSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/**
 * Follows the freshness of groups and views, releases a view's job when its inputs have changed, and starts jobs on
 * tracks. One thread at a time calls it. After any other call, {@link #dispatch} may have a job to start.
 */
public final class UpdateScheduler {
    private static final long PLACEMENT_PERIOD_NANOS = Duration.ofMillis(250).toNanos();

    /** A backlog is chopped to jobs of this length, unless their fixed cost would then be over a tenth of it. */
    private static final double SLICE_NANOS = Duration.ofMillis(250).toNanos();

    private static final int SLICE_PER_FIXED_COST = 10;
    private static final long LEAST_SLICE_ROWS = 1_000;

    private final List<UpdateTask> tasks;
    private final Map<UpdateTask, ViewState> views = new LinkedHashMap<>();
    private final TrackAssignment assignment;
    private final JobDispatcher dispatcher;
    private final LongSupplier nanoClock;
    private long placedNanos;
    private boolean chops;
    private boolean viewsRun;
    private boolean hurry;

    /** Takes over the tasks, which come each after its inputs and are all as fresh as the given time. */
    public UpdateScheduler(
            List<UpdateTask> tasks, int tracks, UpdateSettings settings, long freshNanos, LongSupplier nanoClock) {
        long now = nanoClock.getAsLong();
        this.tasks = List.copyOf(tasks);
        this.assignment = new TrackAssignment(settings.tracks(), tracks);
        this.dispatcher = new JobDispatcher(new LocalOrder(settings.order()), tracks, now);
        this.nanoClock = nanoClock;
        for (int i = tasks.size() - 1; i >= 0; i--) {
            UpdateTask task = tasks.get(i);
            task.freshNanos = freshNanos;
            task.inputs.forEach(input -> input.priority = Math.max(input.priority, task.priority));
        }
        tasks.stream().filter(UpdateTask::isView).forEach(view -> views.put(view, new ViewState(view, now)));
        place(now);
    }

    /** From now on, a group's {@link UpdateTask#mostRows} keeps its jobs short. */
    public void chopBacklogs() {
        chops = true;
        tasks.forEach(this::chop);
    }

    /** From now on, views are refreshed; in a hurry, without waiting for their periods. */
    public void runViews(boolean inHurry) {
        viewsRun = true;
        hurry = inHurry;
        tick();
    }

    /** Releases a group's job, or merges more into the one that waits. The rows are all that it has. */
    public void release(UpdateTask group, long rows) {
        if (group.state == UpdateTask.State.IDLE) {
            dispatcher.release(group, nanoClock.getAsLong());
        }
        group.rows = rows;
    }

    /** Says that a group lacks nothing that was staged before this time. */
    public void advance(UpdateTask group, long freshNanos) {
        group.advanceTo(freshNanos);
    }

    /** Says that a view may be out of date for a reason that no job shows. */
    public void outdate(UpdateTask view) {
        state(view).inputChanged(0, nanoClock.getAsLong());
    }

    /** Starts every job that can start now. */
    public void dispatch(Consumer<UpdateTask> starter) {
        long now = nanoClock.getAsLong();
        for (UpdateTask task = dispatcher.startNext(now); task != null; task = dispatcher.startNext(now)) {
            if (task.isView()) {
                state(task).started(now);
            }
            starter.accept(task);
        }
    }

    /** Ends a group's job, which has changed the inputs of those views that the test accepts. */
    public void committed(UpdateTask group, long rows, long freshNanos, Predicate<UpdateTask> affected) {
        group.rows = rows;
        finish(group, freshNanos, affected);
    }

    /** A refresh that seemed to fail may have committed, and left this one nothing to change. */
    public void refreshed(UpdateTask view, boolean changed) {
        boolean perhapsChanged = changed || !state(view).isSound();
        finish(view, state(view).succeeded(), dependent -> perhapsChanged);
    }

    /** Ends a job that has come to nothing, or takes back one that waits. A view is tried again after a pause. */
    public void failed(UpdateTask task) {
        long now = nanoClock.getAsLong();
        if (task.isView()) {
            state(task).failed(now);
        }
        dispatcher.end(task, now);
    }

    /** Does what the passing of time calls for. How often it is called is how exactly views keep their periods. */
    public void tick() {
        long now = nanoClock.getAsLong();
        if (now - placedNanos >= PLACEMENT_PERIOD_NANOS) {
            place(now);
        }
        views.forEach((view, state) -> {
            state.followInputs(now);
            releaseIfDue(view, state, now);
        });
    }

    /** Whether a view has all that its inputs have. */
    public boolean isCurrent(UpdateTask view) {
        return state(view).isCurrent();
    }

    /** Whether a view's freshness is known: it is not before its first refresh. */
    public boolean wasRefreshed(UpdateTask view) {
        return state(view).wasRefreshed();
    }

    /** By track, the tasks that are at home there. */
    public List<TrackLoad> loads() {
        List<TrackLoad> loads = new ArrayList<>(Collections.nCopies(assignment.tracks(), TrackLoad.NONE));
        for (UpdateTask task : tasks) {
            double share = 1.0 / task.placement.home().cardinality();
            task.placement.home().stream()
                    .forEach(track -> loads.set(track, loads.get(track).with(task, share)));
        }
        return loads;
    }

    /** The share of recent time in which a track was busy. */
    public double utilisation(int track) {
        return dispatcher.utilisation(track, nanoClock.getAsLong());
    }

    private void finish(UpdateTask task, long freshNanos, Predicate<UpdateTask> affected) {
        long now = nanoClock.getAsLong();
        long rows = task.rows;
        task.cost.learn(rows, now - task.startedNanos);
        chop(task);
        dispatcher.end(task, now);
        for (UpdateTask view : task.dependents) {
            if (affected.test(view)) {
                state(view).inputChanged(rows, now);
            }
        }
        task.advanceTo(freshNanos);
        task.dependents.forEach(view -> releaseIfDue(view, state(view), now));
        if (task.isView()) {
            releaseIfDue(task, state(task), now);
        }
    }

    private void releaseIfDue(UpdateTask view, ViewState state, long now) {
        if (viewsRun && state.isDue(now, hurry) && view.inputs.stream().noneMatch(input -> holdsUp(input, view))) {
            dispatcher.release(view, now);
        }
    }

    /** A view waits for one that is failing, and for one whose next refresh must come before it can gain anything. */
    private boolean holdsUp(UpdateTask input, UpdateTask view) {
        return input.isView()
                && (!state(input).isSound()
                        || (input.state != UpdateTask.State.IDLE && (hurry || input.freshNanos <= view.freshNanos)));
    }

    private void chop(UpdateTask task) {
        if (chops && !task.isView()) {
            double slice = Math.max(SLICE_NANOS, SLICE_PER_FIXED_COST * task.cost.fixedNanos());
            task.mostRows = Math.max(LEAST_SLICE_ROWS, task.cost.rowsWithin(slice));
        }
    }

    private void place(long now) {
        assignment.place(tasks);
        placedNanos = now;
    }

    private ViewState state(UpdateTask view) {
        return requireNonNull(views.get(view));
    }
}
