package dev.freshet.adsa.updates;

import dev.freshet.adsa.ingest.ProgressListener;
import dev.freshet.adsa.schedule.UpdateTask;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.views.PlannedView;
import dev.freshet.records.FreshetException;
import dev.freshet.warehouse.Claim;
import dev.freshet.warehouse.WarehouseViews;
import dev.freshet.warehouse.load.CommitTurns;
import dev.freshet.warehouse.load.LoadStatus;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Shares the warehouse's connections among a plan's commit groups and views. Any thread may call it. */
public final class UpdateRunner implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(UpdateRunner.class);
    private static final long TICK_NANOS = Duration.ofMillis(20).toNanos();
    private static final long PUBLISHING_PERIOD_NANOS = Duration.ofSeconds(1).toNanos();
    private static final long LONGEST_OUTAGE_NANOS = Duration.ofSeconds(30).toNanos();

    private final SchedulerState shared;
    private final ServiceJobs jobs;
    private final ProgressSaver saver;
    private final boolean hasLiveSources;
    private final List<UpdateTask> polled;
    private final boolean contended;

    // Under the scheduler state's lock.
    private long publishNanos;
    private boolean settling;

    /** Commits can take turns at once. Views wait for {@link #keepFresh} or {@link #settle}. */
    public UpdateRunner(
            Plan plan,
            WarehouseViews views,
            ProgressFile progress,
            LongSupplier logEnd,
            Consumer<FreshetException> onFailure) {
        List<PlannedView> planned = plan.views();
        planned.stream().filter(view -> view.whyWhole().isPresent()).forEach(view -> LOG.warn(view.describe()));
        TaskGraph graph = TaskGraph.of(plan, planned);
        this.shared = new SchedulerState(plan, graph, progress.read(), logEnd, this::run);
        this.saver = new ProgressSaver(shared, progress);
        this.jobs = new ServiceJobs(shared, views, onFailure);
        this.polled = graph.views().keySet().stream()
                .filter(view -> graph.spec(view).polled())
                .toList();
        this.contended = graph.tasks().size() > plan.pipeline().warehouse().connections();
        this.hasLiveSources = plan.pipeline().sources().stream()
                .anyMatch(source -> source.live().isPresent());
    }

    /** Where senders' reports go. */
    public ProgressListener progress() {
        return shared.sources;
    }

    public CommitTurns turns(String group) {
        return shared.turns(group);
    }

    /**
     * Takes note of where the groups stand, before any is given rows.
     *
     * @param logStartMicros when the oldest entry that the log has was staged
     */
    public void claimed(String logId, Map<String, Claim> claims, long logStartMicros) {
        synchronized (shared) {
            claims.forEach((group, claim) -> shared.turns(group).claimed(claim, logStartMicros));
            jobs.fenceBy(logId, claims.entrySet().iterator().next());
            shared.observe();
        }
    }

    /** From now on, refreshes views as their inputs change, and records every freshness each second. */
    public void keepFresh() {
        synchronized (shared) {
            if (contended) {
                shared.scheduler.chopBacklogs();
            }
            jobs.reportTrouble();
            shared.scheduler.runViews(false);
        }
        // Without views there are no other periods to keep.
        jobs.repeat(this::tick, shared.graph.views().isEmpty() ? PUBLISHING_PERIOD_NANOS : TICK_NANOS);
        if (hasLiveSources) {
            jobs.repeat(saver::saveIfDue, PUBLISHING_PERIOD_NANOS);
        }
    }

    /**
     * Brings every view up to date without waiting for its period, once the last commit is done.
     * Then it records every freshness.
     *
     * @return why some view is not up to date, if it is failing
     */
    public Optional<String> settle(Duration timeout) throws InterruptedException {
        Optional<String> trouble;
        synchronized (shared) {
            settling = true;
            shared.scheduler.runViews(true);
            long start = shared.observe();
            long wellNanos = start;
            for (long now = start; now - start < timeout.toNanos() && hasWorkLeft(); now = shared.observe()) {
                wellNanos = firstTrouble(LoadStatus.State.OUTAGE).isEmpty() ? now : wellNanos;
                if (now - wellNanos > LONGEST_OUTAGE_NANOS) {
                    break;
                }
                TimeUnit.NANOSECONDS.timedWait(shared, TICK_NANOS);
            }
            trouble = firstTrouble(LoadStatus.State.FAILED)
                    .or(() -> firstTrouble(LoadStatus.State.HALTED))
                    .or(() -> firstTrouble(LoadStatus.State.OUTAGE));
        }
        jobs.publishIfReachable();
        return trouble;
    }

    public UpdateStatus status() {
        synchronized (shared) {
            return shared.status();
        }
    }

    /** A refresh in flight is left behind, which is safe: it is done wholly or not at all. */
    @Override
    public void close() {
        jobs.close();
        saver.close();
    }

    private void tick() {
        synchronized (shared) {
            if (settling) {
                return;
            }
            long now = shared.timeline.nowNanos();
            if (now >= publishNanos) {
                publishNanos = now + PUBLISHING_PERIOD_NANOS;
                shared.scheduler.advance(shared.publishing, now - PUBLISHING_PERIOD_NANOS);
                shared.scheduler.release(shared.publishing, 0);
            }
            polled.forEach(shared.scheduler::outdate);
            shared.observe();
        }
    }

    private void run(UpdateTask task) {
        jobs.start(task);
    }

    private boolean hasWorkLeft() {
        Map<String, LoadStatus> troubles = shared.troubles();
        return shared.graph.views().keySet().stream()
                .filter(view -> !shared.scheduler.isCurrent(view))
                .map(view ->
                        troubles.getOrDefault(view.name(), SchedulerState.WELL).state())
                .anyMatch(state -> state == LoadStatus.State.RUNNING || state == LoadStatus.State.OUTAGE);
    }

    private Optional<String> firstTrouble(LoadStatus.State state) {
        return shared.troubles().values().stream()
                .filter(status -> status.state() == state)
                .map(LoadStatus::error)
                .findFirst();
    }
}
