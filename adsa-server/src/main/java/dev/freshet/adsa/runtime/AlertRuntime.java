package dev.freshet.adsa.runtime;

import dev.freshet.adsa.alerts.WebhookAlert;
import dev.freshet.adsa.log.StagingLog;
import dev.freshet.engine.flow.Dataflow;
import dev.freshet.engine.flow.FlowInlet;
import dev.freshet.engine.plan.Plan;
import dev.freshet.records.BackgroundThread;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Resources;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * A staging area's alerts, and the threads that serve them. While an outbox is full, the log takes no blocks and the
 * steps take no entries. With no alert in the plan it does nothing.
 */
final class AlertRuntime implements AutoCloseable {
    private static final int FAILURES_BORNE_AT_THE_END = 4;
    private static final Duration ONE_LOAD_PATIENCE = Duration.ofSeconds(30);
    private static final Duration GATE_CHECK_PERIOD = Duration.ofMillis(100);

    private final Resources resources;
    private final StagingLog log;
    private final boolean oneLoad;
    private final OutboxGate gate = new OutboxGate(this::isHolding);
    private final Map<Plan.Alert, WebhookAlert> alerts = new LinkedHashMap<>();

    private AlertRuntime(
            Plan plan,
            RuntimeSettings settings,
            StagingLog log,
            Consumer<FreshetException> onFailure,
            Resources resources) {
        this.resources = resources;
        this.log = log;
        this.oneLoad = settings.mode() == RuntimeSettings.Mode.ONE_LOAD;
        Path folder = settings.folder().resolve("alerts");
        for (Plan.Alert planned : plan.alerts()) {
            WebhookAlert alert = resources.add(
                    new WebhookAlert(plan.pipeline().name(), planned, folder, log.id(), log.lastPosition()));
            alerts.put(planned, alert);
            resources.add(BackgroundThread.of("alert " + planned.settings().name(), alert::post, onFailure)
                    .start());
        }
        log.holdBackWhile(this::isHolding);
    }

    /** Starts to post what the outboxes hold, which needs no warehouse. */
    static AlertRuntime start(
            Plan plan, RuntimeSettings settings, StagingLog log, Consumer<FreshetException> onFailure) {
        return Resources.open(resources -> new AlertRuntime(plan, settings, log, onFailure, resources));
    }

    /** The inlet for the flow. Its first entry follows the start position. */
    FlowInlet gate(FlowInlet inlet, long startPosition) {
        return gate.guard(inlet, startPosition);
    }

    /** Lets the steps work through this position, even if an outbox grows past its bound by that. */
    void openThrough(long position) {
        gate.openThrough(position);
    }

    /** Call it before the flow starts. */
    void watch(Dataflow flow) {
        alerts.forEach((planned, alert) -> flow.watch(planned.from(), alert));
    }

    boolean isEmpty() {
        return alerts.isEmpty();
    }

    /** Wakes the flow when a full outbox has room again, and fails a load that would wait for ever. */
    void watchGate(Dataflow flow) throws InterruptedException {
        while (true) {
            Thread.sleep(GATE_CHECK_PERIOD.toMillis());
            if (gate.hasReopened()) {
                flow.wake();
            }
            for (WebhookAlert alert : alerts.values()) {
                if (oneLoad && alert.isStuckFor(ONE_LOAD_PATIENCE) && keepsRowsWaiting()) {
                    throw new FreshetException(
                            Fault.ENVIRONMENT,
                            alert.status().describeOverflow() + ". Nothing is lost: mend the webhook, raise max_size or"
                                    + " set when_full: drop, and run this again");
                }
            }
        }
    }

    /** Why senders are held back, if an outbox is the cause. */
    Optional<String> holdReason() {
        return alerts.values().stream()
                .filter(WebhookAlert::isHolding)
                .findFirst()
                .map(alert -> alert.status().describeOverflow());
    }

    void sync() {
        alerts.values().forEach(WebhookAlert::sync);
    }

    /** A load is its own sender, so it first waits for as long as a full outbox is being posted. */
    void awaitDelivered(Duration timeout) throws InterruptedException {
        if (oneLoad) {
            for (WebhookAlert alert : alerts.values()) {
                alert.awaitRoom(FAILURES_BORNE_AT_THE_END);
            }
        }
        long deadline = System.nanoTime() + timeout.toNanos();
        for (WebhookAlert alert : alerts.values()) {
            alert.awaitDelivered(deadline, FAILURES_BORNE_AT_THE_END);
        }
    }

    List<WebhookAlert.Status> status() {
        return alerts.values().stream().map(WebhookAlert::status).toList();
    }

    @Override
    public void close() {
        resources.close();
    }

    private boolean isHolding() {
        for (WebhookAlert alert : alerts.values()) {
            if (alert.isHolding()) {
                return true;
            }
        }
        return false;
    }

    private boolean keepsRowsWaiting() {
        return gate.holds(log.lastPosition()) || log.status().holdingBack();
    }
}
