package dev.freshet.adsa;

import dev.freshet.adsa.alerts.Alert;
import dev.freshet.adsa.alerts.Overflow;
import dev.freshet.adsa.log.StagingLog;
import dev.freshet.engine.flow.Flow;
import dev.freshet.engine.plan.Plan;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import dev.freshet.records.Resources;
import dev.freshet.records.log.DurableFiles;
import dev.freshet.records.log.LocalDisk;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.Schema;
import dev.freshet.warehouse.load.Intake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** A staging area's alerts, and the threads that serve them. With no alert in the plan it does nothing. */
final class Alerting implements AutoCloseable {
    private static final int FAILURES_BORNE_AT_THE_END = 4;

    private final Plan plan;
    private final StagingSettings settings;
    private final Consumer<FreshetException> onFailure;
    private final Resources resources;
    private final Map<Plan.Alert, Alert> alerts = new LinkedHashMap<>();
    private final List<Overflow> overflows = new ArrayList<>();

    private Alerting(
            Plan plan,
            StagingSettings settings,
            StagingLog log,
            Consumer<FreshetException> onFailure,
            Resources resources) {
        this.plan = plan;
        this.settings = settings;
        this.onFailure = onFailure;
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

    /** What the flow should give a group's rows to, so that the loader's trouble does not hold alerts up. */
    Intake before(Intake loader, String group) {
        if (alerts.isEmpty() || settings.mode() != StagingSettings.Mode.SERVICE) {
            return loader;
        }
        Map<String, Schema> tables =
                plan.tableSpecs().stream().collect(Collectors.toMap(TableSpec::name, TableSpec::schema));
        LocalDisk disk =
                LocalDisk.lock(emptied(settings.folder().resolve("overflow").resolve(group)));
        Overflow overflow = resources.add(
                new Overflow(loader, tables, disk, plan.pipeline().log().maxBytes()));
        overflows.add(overflow);
        return overflow;
    }

    /** Call it before the flow starts. */
    void watch(Flow flow) {
        alerts.forEach((planned, alert) -> flow.watch(planned.from(), alert));
        for (Overflow overflow : overflows) {
            resources.add(new BackgroundThread("overflow", () -> overflow.pump(flow::wake), onFailure));
        }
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

    private static Path emptied(Path folder) {
        try {
            if (Files.exists(folder)) {
                DurableFiles.deleteTree(folder);
            }
            return folder;
        } catch (IOException e) {
            throw new FreshetException(Fault.ENVIRONMENT, folder + ": " + Messages.reason(e), e);
        }
    }
}
