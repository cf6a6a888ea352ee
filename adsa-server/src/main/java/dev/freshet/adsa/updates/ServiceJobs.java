package dev.freshet.adsa.updates;

import static java.util.Objects.requireNonNull;

import dev.freshet.adsa.schedule.UpdateTask;
import dev.freshet.records.FreshetException;
import dev.freshet.records.Heap;
import dev.freshet.records.spec.ViewSpec;
import dev.freshet.warehouse.Claim;
import dev.freshet.warehouse.Freshness;
import dev.freshet.warehouse.RefreshRequest;
import dev.freshet.warehouse.WarehouseException;
import dev.freshet.warehouse.WarehouseViews;
import dev.freshet.warehouse.load.LoadStatus;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the jobs that are not commits, each as one call to the table services: refreshes, and recording freshness. */
final class ServiceJobs implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ServiceJobs.class);

    private final SchedulerState shared;
    private final WarehouseViews views;
    private final Consumer<FreshetException> onFailure;

    /** No more jobs run at once than there are tracks. */
    private final ExecutorService threads = Executors.newCachedThreadPool(work -> {
        Thread thread = new Thread(work, "freshet-updates");
        thread.setDaemon(true);
        return thread;
    });

    private volatile @Nullable Function<ViewSpec, RefreshRequest> requests;
    private volatile boolean reportsTrouble;
    private volatile String publishingTrouble = "";

    ServiceJobs(SchedulerState shared, WarehouseViews views, Consumer<FreshetException> onFailure) {
        this.shared = shared;
        this.views = views;
        this.onFailure = onFailure;
    }

    void fenceBy(String logId, Map.Entry<String, Claim> group) {
        long fence = group.getValue().fence();
        requests = view -> new RefreshRequest(view.name(), view.definition(), group.getKey(), logId, fence);
    }

    /** From now on, a view's troubles are logged, as nobody waits to be told of them. */
    void reportTrouble() {
        reportsTrouble = true;
    }

    /** Runs an action that takes no track, again and again, until this is closed. */
    void repeat(Runnable action, long pauseNanos) {
        threads.execute(() -> {
            try {
                while (!threads.isShutdown()) {
                    action.run();
                    LockSupport.parkNanos(pauseNanos);
                }
            } catch (RuntimeException | Error e) {
                onFailure.accept(explain(e));
            }
        });
    }

    /** For the holder of the scheduler state's lock. */
    void start(UpdateTask task) {
        if (!threads.isShutdown()) {
            threads.execute(() -> run(task));
        }
    }

    /** The record is a convenience, so no load stops for it. The loaders tell of an outage. */
    void publishIfReachable() {
        Map<String, Freshness> fresh;
        synchronized (shared) {
            fresh = shared.freshness();
        }
        try {
            views.publish(fresh);
            publishingTrouble = "";
        } catch (WarehouseException e) {
            if (e.kind() == WarehouseException.Kind.HALT && !e.getMessage().equals(publishingTrouble)) {
                publishingTrouble = e.getMessage();
                LOG.warn("freshness is not recorded in the warehouse: {}", e.getMessage());
            }
        }
    }

    @Override
    public void close() {
        synchronized (shared) {
            threads.shutdown();
        }
    }

    private void run(UpdateTask task) {
        try {
            if (task.isView()) {
                refresh(task);
            } else {
                publishIfReachable();
                end(() -> shared.scheduler.committed(task, 0, task.freshNanos(), view -> false));
            }
        } catch (RuntimeException | Error e) {
            FreshetException cause = explain(e);
            end(() -> fail(task, LoadStatus.State.FAILED, cause));
            if (!threads.isShutdown()) {
                onFailure.accept(cause);
            }
        }
    }

    private void refresh(UpdateTask view) {
        try {
            boolean changed = views.refresh(requireNonNull(requests).apply(shared.graph.spec(view)));
            end(() -> {
                shared.scheduler.refreshed(view, changed);
                if (shared.note(view, SchedulerState.WELL) && reportsTrouble) {
                    LOG.info("view {} is refreshed again", view);
                }
            });
        } catch (WarehouseException e) {
            switch (e.kind()) {
                case OUTAGE -> end(() -> fail(view, LoadStatus.State.OUTAGE, e));
                case HALT -> end(() -> fail(view, LoadStatus.State.HALTED, e));
                case FATAL -> throw e;
            }
        }
    }

    private void fail(UpdateTask task, LoadStatus.State state, FreshetException cause) {
        shared.scheduler.failed(task);
        boolean news = task.isView() && shared.note(task, new LoadStatus(state, cause.getMessage()));
        if (news && reportsTrouble && state != LoadStatus.State.FAILED && !threads.isShutdown()) {
            LOG.warn("view {} keeps its last rows, and is tried again: {}", task, cause.getMessage());
        }
    }

    private static FreshetException explain(Throwable failure) {
        Heap.escalateIfRanOut(failure);
        return failure instanceof FreshetException known
                ? known
                : new FreshetException(
                        FreshetException.Fault.ENVIRONMENT, "the update scheduler failed: " + failure, failure);
    }

    private void end(Runnable bookkeeping) {
        synchronized (shared) {
            bookkeeping.run();
            shared.dispatch();
            shared.notifyAll();
        }
    }
}
