package dev.freshet.flink;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.plan.Plan;
import dev.freshet.records.BackgroundThread;
import dev.freshet.records.FreshetException;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.spec.ViewSpec;
import dev.freshet.warehouse.Claim;
import dev.freshet.warehouse.Freshness;
import dev.freshet.warehouse.RefreshRequest;
import dev.freshet.warehouse.WarehouseViews;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Refreshes the views, one at a time and each after those that it reads, and records how fresh everything is. */
final class JobViewRefresher implements AutoCloseable {
    private static final long PAUSE_MILLIS = 250;

    private final List<String> tables;
    private final List<ViewSpec> specs;
    private final WarehouseViews views;
    private final String group;
    private final long fence;
    private final Consumer<String> notices;
    private final TableFreshness tableFreshness;

    /** By table and view, when the last position that it holds was read. It tells which views are behind. */
    private final Map<String, Long> loadedMicros = new HashMap<>();

    private final Map<String, Freshness> freshness = new HashMap<>();
    private final Map<String, Long> startedNanos = new HashMap<>();
    private final BackgroundThread thread = BackgroundThread.of("view refresher", this::run);
    private Map<String, Freshness> published = Map.of();

    /** The claim of any one group fences the refreshes. */
    JobViewRefresher(
            Plan plan,
            WarehouseViews views,
            String group,
            Claim claim,
            TableFreshness tableFreshness,
            Consumer<String> notices) {
        this.tables = plan.tableSpecs().stream().map(TableSpec::name).toList();
        this.specs = plan.viewSpecs();
        this.views = views;
        this.group = group;
        this.fence = claim.fence();
        this.notices = notices;
        this.tableFreshness = tableFreshness;
    }

    /** From now on, refreshes each view that is behind once its period has passed. */
    void keepFresh() {
        thread.start();
    }

    /** Returns why a view fails, if one does. */
    Optional<String> refreshAll() {
        return refresh(view -> true);
    }

    @Override
    public void close() {
        thread.interrupt();
    }

    private void run() throws InterruptedException {
        for (Optional<String> known = Optional.empty(); ; Thread.sleep(PAUSE_MILLIS)) {
            Optional<String> trouble = refresh(this::isDue);
            if (!trouble.equals(known)) {
                trouble.ifPresent(why -> notices.accept(why + " (trying again)"));
            }
            known = trouble;
        }
    }

    private boolean isDue(ViewSpec view) {
        Long started = startedNanos.get(view.name());
        return isBehind(view)
                && (started == null
                        || System.nanoTime() - started >= view.period().toNanos());
    }

    private boolean isBehind(ViewSpec view) {
        return view.polled() || loadedMicros.getOrDefault(view.name(), -1L) < loadedMicrosOfInputs(view);
    }

    private Optional<String> refresh(Predicate<ViewSpec> due) {
        TableFreshness.Snapshot now = tableFreshness.snapshot();
        tables.forEach(table -> loadedMicros.put(table, now.loadedMicros()));
        freshness.putAll(now.tables());
        List<String> troubles = new ArrayList<>();
        for (ViewSpec view : specs) {
            boolean current = !isBehind(view);
            if (due.test(view)) {
                startedNanos.put(view.name(), System.nanoTime());
                try {
                    views.refresh(new RefreshRequest(view.name(), view.definition(), group, JobLoader.LOG_ID, fence));
                    loadedMicros.put(view.name(), loadedMicrosOfInputs(view));
                    current = true;
                } catch (FreshetException e) {
                    troubles.add(e.getMessage());
                }
            }
            if (current) {
                followInputs(view);
            }
        }
        publish();
        return troubles.stream().findFirst();
    }

    private long loadedMicrosOfInputs(ViewSpec view) {
        return inputs(view).stream()
                .mapToLong(input -> loadedMicros.getOrDefault(input, 0L))
                .min()
                .orElse(0);
    }

    /** A view that has all that its inputs have is as fresh as the stalest of them. */
    private void followInputs(ViewSpec view) {
        if (freshness.keySet().containsAll(inputs(view))) {
            inputs(view).stream()
                    .map(input -> requireNonNull(freshness.get(input)))
                    .min(Comparator.comparingLong(Freshness::micros))
                    .ifPresent(stalest -> freshness.put(view.name(), stalest));
        }
    }

    /** A view that reads no table keeps step with them all. */
    private List<String> inputs(ViewSpec view) {
        return view.inputs().isEmpty() ? tables : view.inputs();
    }

    /** The record is a convenience, so nothing stops for it. It is tried again at the next turn. */
    private void publish() {
        try {
            if (!freshness.equals(published)) {
                views.publish(freshness);
                published = Map.copyOf(freshness);
            }
        } catch (FreshetException e) {
            published = Map.of();
        }
    }
}
