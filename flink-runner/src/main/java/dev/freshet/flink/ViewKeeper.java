package dev.freshet.flink;

import dev.freshet.engine.plan.Plan;
import dev.freshet.records.FreshetException;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.spec.ViewSpec;
import dev.freshet.warehouse.Claim;
import dev.freshet.warehouse.Freshness;
import dev.freshet.warehouse.Refresh;
import dev.freshet.warehouse.Views;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Refreshes the views, one at a time and each after those that it reads, and records how fresh everything is. */
final class ViewKeeper implements AutoCloseable {
    private static final long PAUSE_MILLIS = 250;

    private final List<String> tables;
    private final List<ViewSpec> specs;
    private final Views views;
    private final String group;
    private final long fence;
    private final Consumer<String> notices;
    private final Map<String, Long> freshMicros = new HashMap<>();
    private final Map<String, Long> startedNanos = new HashMap<>();
    private final Thread thread = new Thread(this::run, "freshet-views");
    private Map<String, Long> published = Map.of();
    private volatile long loadedMicros;

    /** The claim of any one group fences the refreshes. */
    ViewKeeper(Plan plan, Views views, String group, Claim claim, Consumer<String> notices) {
        this.tables = plan.tableSpecs().stream().map(TableSpec::name).toList();
        this.specs = plan.viewSpecs();
        this.views = views;
        this.group = group;
        this.fence = claim.fence();
        this.notices = notices;
        this.loadedMicros = claim.stagedMicros();
    }

    /** Says that the tables hold all that was read until this time. */
    void loaded(long stagedMicros) {
        loadedMicros = stagedMicros;
    }

    /** From now on, refreshes each view that is behind once its period has passed. */
    void keepFresh() {
        thread.setDaemon(true);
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

    private void run() {
        try {
            for (Optional<String> known = Optional.empty(); ; Thread.sleep(PAUSE_MILLIS)) {
                Optional<String> trouble = refresh(this::isDue);
                if (!trouble.equals(known)) {
                    trouble.ifPresent(why -> notices.accept(why + " (trying again)"));
                }
                known = trouble;
            }
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean isDue(ViewSpec view) {
        Long started = startedNanos.get(view.name());
        boolean behind = view.polled() || freshMicros.getOrDefault(view.name(), -1L) < freshnessOfInputs(view);
        return behind
                && (started == null
                        || System.nanoTime() - started >= view.period().toNanos());
    }

    private Optional<String> refresh(Predicate<ViewSpec> due) {
        long loaded = loadedMicros;
        tables.forEach(table -> freshMicros.put(table, loaded));
        List<String> troubles = new ArrayList<>();
        for (ViewSpec view : specs) {
            if (due.test(view)) {
                startedNanos.put(view.name(), System.nanoTime());
                try {
                    views.refresh(new Refresh(view.name(), view.definition(), group, Loading.LOG_ID, fence));
                    freshMicros.put(view.name(), freshnessOfInputs(view));
                } catch (FreshetException e) {
                    troubles.add(e.getMessage());
                }
            }
        }
        publish();
        return troubles.stream().findFirst();
    }

    private long freshnessOfInputs(ViewSpec view) {
        return view.inputs().stream()
                .mapToLong(input -> freshMicros.getOrDefault(input, 0L))
                .min()
                .orElse(loadedMicros);
    }

    /** The record is a convenience, so nothing stops for it. It is tried again at the next turn. */
    private void publish() {
        Map<String, Long> known = new HashMap<>(freshMicros);
        known.values().removeIf(micros -> micros == 0);
        try {
            if (!known.equals(published)) {
                views.publish(known.entrySet().stream()
                        .collect(Collectors.toMap(
                                Map.Entry::getKey, each -> new Freshness(each.getValue(), Optional.empty()))));
                published = known;
            }
        } catch (FreshetException e) {
            published = Map.of();
        }
    }
}
