package dev.freshet.adsa;

import dev.freshet.adsa.alerts.Alert;
import dev.freshet.adsa.log.StagingLog;
import dev.freshet.engine.flow.Flow;
import dev.freshet.engine.plan.Plan;
import dev.freshet.records.FreshetException;
import dev.freshet.records.Resources;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A staging area's alerts, and the threads that serve them. With no alert in the plan it does nothing. */
final class Alerting implements AutoCloseable {
    private static final int FAILURES_BORNE_AT_THE_END = 4;

    private final Resources resources;
    private final Map<Plan.Alert, Alert> alerts = new LinkedHashMap<>();

    private Alerting(
            Plan plan,
            StagingSettings settings,
            StagingLog log,
            Consumer<FreshetException> onFailure,
            Resources resources) {
        this.resources = resources;
        Path folder = settings.folder().resolve("alerts");
        for (Plan.Alert planned : plan.alerts()) {
            Alert alert =
                    resources.add(new Alert(plan.pipeline().name(), planned, folder, log.id(), log.lastPosition()));
            alerts.put(planned, alert);
            resources.add(new BackgroundThread("alert " + planned.settings().name(), alert::post, onFailure));
        }
    }

    /** Starts to post what the outboxes hold, which needs no warehouse. */
    static Alerting start(Plan plan, StagingSettings settings, StagingLog log, Consumer<FreshetException> onFailure) {
        return Resources.open(resources -> new Alerting(plan, settings, log, onFailure, resources));
    }

    /** Call it before the flow starts. */
    void watch(Flow flow) {
        alerts.forEach((planned, alert) -> flow.watch(planned.from(), alert));
    }

    void sync() {
        alerts.values().forEach(Alert::sync);
    }

    void awaitDelivered(Duration timeout) throws InterruptedException {
        long deadline = System.nanoTime() + timeout.toNanos();
        for (Alert alert : alerts.values()) {
            alert.awaitDelivered(deadline, FAILURES_BORNE_AT_THE_END);
        }
    }

    List<Alert.Status> status() {
        return alerts.values().stream().map(Alert::status).toList();
    }

    @Override
    public void close() {
        resources.close();
    }
}
