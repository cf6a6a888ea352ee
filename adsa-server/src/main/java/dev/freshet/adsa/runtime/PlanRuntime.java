package dev.freshet.adsa.runtime;

import static java.util.Objects.requireNonNull;

import dev.freshet.adsa.change.PlanRecord;
import dev.freshet.adsa.change.TableAdopter;
import dev.freshet.adsa.ingest.ProgressListener;
import dev.freshet.adsa.log.LogStatus;
import dev.freshet.adsa.log.StagingLog;
import dev.freshet.adsa.meter.FitKeeper;
import dev.freshet.adsa.meter.FlowMeter;
import dev.freshet.adsa.state.CheckpointStore;
import dev.freshet.adsa.state.DiskStateStore;
import dev.freshet.adsa.updates.ProgressFile;
import dev.freshet.adsa.updates.UpdateRunner;
import dev.freshet.adsa.watch.CounterReading;
import dev.freshet.adsa.watch.LoadOutcomes;
import dev.freshet.adsa.watch.MonitoredPlan;
import dev.freshet.adsa.watch.StagingStatus;
import dev.freshet.engine.flow.Dataflow;
import dev.freshet.engine.flow.FlowHooks;
import dev.freshet.engine.flow.FlowInlet;
import dev.freshet.engine.flow.FlowOutlet;
import dev.freshet.engine.flow.driver.RowWatcher;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.plan.PlanNode;
import dev.freshet.engine.state.StateStore;
import dev.freshet.engine.step.Moment;
import dev.freshet.records.BackgroundThread;
import dev.freshet.records.FreshetException;
import dev.freshet.records.Resources;
import dev.freshet.warehouse.Claim;
import dev.freshet.warehouse.WarehouseViews;
import dev.freshet.warehouse.load.LoadIntake;
import dev.freshet.warehouse.load.LoadStatus;
import dev.freshet.warehouse.protocol.LoadTarget;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One plan at work: log → flow → loaders → warehouse. It owns the flow, the state and the loaders. The log belongs to
 * its {@link Host}, which outlives it.
 */
public final class PlanRuntime implements MonitoredPlan, AutoCloseable {
    /** What a runtime needs of the node that it runs in. */
    public interface Host {
        StagingLog log();

        RejectLimitGate gate();

        /** A group cannot be claimed yet. The start goes on trying. */
        void waitsForWarehouse(LoadStatus status);

        /** Log, checkpoints and warehouse have been found to fit together. Nothing has been loaded yet. */
        void fitsWarehouse();

        /** A part has stopped for good. Nothing acknowledged is lost by that. */
        void failed(FreshetException cause);
    }

    private static final Duration HOUSEKEEPING_PERIOD = Duration.ofMillis(100);
    private static final Duration IDLE_HOUSEKEEPING_PERIOD = Duration.ofSeconds(1);
    private static final long TICK_NANOS = Duration.ofSeconds(1).toNanos();

    private final CompletableFuture<FreshetException> failure = new CompletableFuture<>();
    private final Resources resources;
    private final Plan plan;
    private final LoadOutcomes outcomes = new LoadOutcomes(InstantSource.system());
    private final StagingLog log;
    private final AlertRuntime alerts;
    private final UpdateRunner updates;
    private final GroupLoaders loaders;
    private final Dataflow flow;
    private final FitKeeper fits;
    private final RejectLimitGate rejectLimits;
    private final Checkpointer checkpointer;
    private final PlanMaintenance maintenance;
    private final BackgroundThread housekeeper;

    private PlanRuntime(
            Plan plan,
            LoadTarget services,
            WarehouseViews views,
            RuntimeSettings settings,
            TableAdopter adopter,
            Host host,
            Resources resources) {
        this.resources = resources;
        this.plan = plan;
        this.log = host.log();
        this.rejectLimits = host.gate();
        var unused = failure.thenAccept(host::failed);
        FlowMeter meter = new FlowMeter(plan, InstantSource.system());
        log.onSync(meter::synced);
        ProgressFile progress = new ProgressFile(settings.folder(), log.id());
        updates = resources.add(new UpdateRunner(plan, views, progress, log::lastPosition, failure::complete));
        loaders = resources.add(new GroupLoaders(log, meter, outcomes, host::waitsForWarehouse, failure::complete));
        alerts = resources.add(AlertRuntime.start(plan, settings, log, failure::complete));
        Map<String, Claim> claims = loaders.claim(plan, services, updates, settings);
        CheckpointStore checkpoints = new CheckpointStore(settings.folder().resolve("state"), log.id());
        RecoveryCheck recovery = recovery(log);
        ServiceShell shell = new ServiceShell(settings.folder(), checkpoints, adopter, meter, host);
        PlanAssembly assembly = new PlanAssembly(plan, recovery, claims, log, loaders.progress(), shell);
        flow = resources.add(assembly.flow());
        checkpointer = assembly.checkpointer();
        updates.claimed(log.id(), claims, recovery.oldestStagedMicros());
        LogInlet inlet = requireNonNull(shell.inlet);
        meter.watch(flow);
        alerts.watch(flow);
        fits = resources.add(new FitKeeper(meter, settings.folder()));
        flow.onFailure(failure::complete);
        loaders.onRoom(flow::wake);
        // A full outbox must hold back neither the replay of what is loaded, nor an operator who waits for the rest.
        claims.values().forEach(claim -> alerts.openThrough(claim.position()));
        loaders.onAwaited(alerts::openThrough);
        flow.start();
        resources.add(BackgroundThread.of("log reader", () -> inlet.pump(flow::wake), failure::complete)
                .start());

        if (!alerts.isEmpty()) {
            resources.add(BackgroundThread.of("outbox gate", () -> alerts.watchGate(flow), failure::complete)
                    .start());
        }

        boolean service = settings.mode() == RuntimeSettings.Mode.SERVICE;
        if (service) {
            updates.keepFresh();
        } else {
            loaders.progress().flushThrough(Long.MAX_VALUE);
            meter.unpaced();
        }

        maintenance = new PlanMaintenance(settings.folder(), log, loaders, flow, checkpointer, checkpoints);
        if (rejectLimits.isInUse()) {
            resources.add(BackgroundThread.of(
                            "reject limit gate",
                            () -> rejectLimits.run(flow, loaders, outcomes::troubled),
                            failure::complete)
                    .start());
        }
        Duration interval = plan.pipeline().log().checkpointEvery();
        housekeeper = resources.add(BackgroundThread.of(
                        "housekeeper", () -> keepHouse(interval, service && plan.needsClockTicks()), failure::complete)
                .start());
    }

    /**
     * Recovers from the data folder and the warehouse, and replays any backlog as it runs. The plan must be the one on
     * record.
     */
    public static PlanRuntime start(
            Plan plan,
            LoadTarget services,
            WarehouseViews views,
            RuntimeSettings settings,
            TableAdopter adopter,
            Host host) {
        return Resources.open(resources -> new PlanRuntime(plan, services, views, settings, adopter, host, resources));
    }

    /** Where senders' reports of their progress go. */
    public ProgressListener progress() {
        return updates.progress();
    }

    /** Why senders are held back, if a full outbox is the cause. */
    public Optional<String> holdReason() {
        return alerts.holdReason();
    }

    public PlanMaintenance maintenance() {
        return maintenance;
    }

    /** What the runtime has measured of itself, for the queue model. */
    public FitKeeper fits() {
        return fits;
    }

    @Override
    public Plan plan() {
        return plan;
    }

    @Override
    public CounterReading read() {
        LogStatus logStatus = log.status();
        return new CounterReading(
                Instant.now(), System.nanoTime(), plan, status(), logStatus, outcomes.totals(), alerts.status());
    }

    @Override
    public Runnable watch(PlanNode node, RowWatcher watcher) {
        return flow.watch(node, watcher);
    }

    @Override
    public StagingStatus status() {
        return new StagingStatus(log.lastPosition(), loaders.status(), flow.statistics(), updates.status());
    }

    /** Waits until all that was staged before this start is loaded, and returns how many of its rows were rejected. */
    public long awaitBacklog() throws InterruptedException {
        awaitLoaded(log.lastPositionAtOpen());
        return log.backlogRejects();
    }

    /** Waits until all that is staged is loaded, and returns how many rows have been rejected since the start. */
    public long awaitLoaded() throws InterruptedException {
        awaitLoaded(log.lastPosition());
        return outcomes.totals().rejectsByStep().values().stream()
                .mapToLong(Long::longValue)
                .sum();
    }

    /**
     * Loads what is staged, and takes a checkpoint, so that the next start has nothing to replay.
     * Returns false if the warehouse did not have it all in time; the rest then waits in the log.
     */
    public boolean drain(Duration timeout) throws InterruptedException {

        housekeeper.close();
        if (failure.isDone() || !loaders.awaitLoaded(log.lastPosition(), timeout)) {
            return false;
        }
        maintenance.unlessBusy(() -> {
            checkpointer.checkpoint();
            checkpointer.trimIfLoaded();
        });
        alerts.awaitDelivered(timeout);
        return true;
    }

    /**
     * After {@link #drain}, brings the views up to date, for as long as the timeout allows.
     *
     * @return why one of them is failing, if any is
     */
    public Optional<String> refreshViews(Duration timeout) throws InterruptedException {
        return updates.settle(timeout);
    }

    /** Stops at once, which is as safe as a crash is. */
    @Override
    public void close() {
        resources.close();
    }

    private void awaitLoaded(long position) throws InterruptedException {
        while (!loaders.awaitLoaded(position, IDLE_HOUSEKEEPING_PERIOD)) {
            Thread.sleep(HOUSEKEEPING_PERIOD.toMillis());
        }
    }

    private void keepHouse(Duration checkpointInterval, boolean logsTicks) throws InterruptedException {
        long tickedNanos = System.nanoTime();
        long loadedBefore = -1;
        String toldStall = "";
        while (!failure.isDone()) {
            boolean idle = loadedBefore == log.lastPosition() && !log.isNearlyFull();
            loadedBefore = loaders.progress().position();
            Thread.sleep((idle ? IDLE_HOUSEKEEPING_PERIOD : HOUSEKEEPING_PERIOD).toMillis());
            maintenance.unlessBusy(() -> checkpointer.doDueWork(checkpointInterval));
            fits.doDueWork();
            String stall = loaders.trouble().or(alerts::holdReason).orElse("");
            if (!stall.equals(toldStall)) {
                toldStall = stall;
                log.stalled(stall);
            }
            if (logsTicks && System.nanoTime() - tickedNanos >= TICK_NANOS) {
                tickedNanos = System.nanoTime();
                log.appendTick();
            }
        }
    }

    private static RecoveryCheck recovery(StagingLog log) {
        return new RecoveryCheck(
                log.firstPosition(),
                log.lastPosition(),
                position -> log.entryAt(position).stagedMicros());
    }

    /** The service's side of the assembly: RocksDB, the log's reader, and all that watches the rows. */
    private final class ServiceShell implements PlanAssembly.Shell {
        private final Path folder;
        private final CheckpointStore checkpoints;
        private final TableAdopter adopter;
        private final FlowMeter meter;
        private final Host host;
        private long upgradePosition;
        private @Nullable DiskStateStore store;
        private @Nullable LogInlet inlet;

        ServiceShell(Path folder, CheckpointStore checkpoints, TableAdopter adopter, FlowMeter meter, Host host) {
            this.folder = folder;
            this.checkpoints = checkpoints;
            this.adopter = adopter;
            this.meter = meter;
            this.host = host;
        }

        @Override
        public NavigableSet<Long> checkpoints() {
            return checkpoints.positions();
        }

        @Override
        public void recovered(long furthestKept) {
            upgradePosition = new PlanRecord(folder).settleUpgradePosition(furthestKept);
            host.fitsWarehouse();
            adopter.begin(folder, log, checkpoints);
        }

        @Override
        public StateStore restore(long position) {
            store = resources.add(checkpoints.restore(position));
            return store;
        }

        @Override
        public void save(long position) {
            // No replay from this checkpoint on would raise these alerts again.
            alerts.sync();
            checkpoints.save(position, requireNonNull(store));
        }

        @Override
        public void removeBefore(long position) {
            checkpoints.removeBefore(position);
        }

        @Override
        public FlowInlet entriesAfter(long position) {
            inlet = new LogInlet(log.readAfter(position));
            return meter.watch(alerts.gate(inlet, position));
        }

        @Override
        public LoadIntake loader(String group) {
            return loaders.intake(group);
        }

        @Override
        public FlowOutlet wrap(String group, long start, FlowOutlet outlet) {
            FlowOutlet judged = rejectLimits.watch(
                    group, start, outcomes.watch(outlet, loader(group).position()));
            return adopter.outlet(group, meter.watch(group, judged), requireNonNull(store), start);
        }

        @Override
        public FlowHooks hooks() {
            return FlowHooks.USUAL.withMoments(entry -> Moment.inLogUpgradedAt(upgradePosition, entry));
        }
    }
}
