package dev.freshet.adsa.node;

import dev.freshet.adsa.change.PendingChange;
import dev.freshet.adsa.change.PlanRecord;
import dev.freshet.adsa.change.TableAdopter;
import dev.freshet.adsa.deploy.Deployment;
import dev.freshet.adsa.deploy.HostedServices;
import dev.freshet.adsa.log.LogLimits;
import dev.freshet.adsa.log.StagingLog;
import dev.freshet.adsa.runtime.PlanRuntime;
import dev.freshet.adsa.runtime.RejectLimitGate;
import dev.freshet.adsa.runtime.RuntimeSettings;
import dev.freshet.adsa.state.CheckpointStore;
import dev.freshet.adsa.watch.MonitoredPlan;
import dev.freshet.adsa.watch.WaitingPlan;
import dev.freshet.records.BackgroundThread;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Resources;
import dev.freshet.warehouse.WarehouseException;
import dev.freshet.warehouse.load.LoadStatus;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One plan's time in the node. It finishes a pending change, opens the warehouse and starts the {@link PlanRuntime}, on a
 * thread of its own so that a service can wait for its warehouse while the node takes rows. The log is paused when it
 * begins, and it lets senders go on as soon as that is safe.
 */
final class PlanLifetime implements PlanRuntime.Host, AutoCloseable {
    /**
     * The parts of the node, which outlive every plan.
     *
     * @param servicesAddress says where a plan's table services listen
     * @param onShown hears of each new thing that the status routes are to show
     */
    record NodeParts(
            RuntimeSettings.Mode mode,
            StagingLog log,
            RejectLimitGate gate,
            SenderPort senders,
            Function<Deployment, InetSocketAddress> servicesAddress,
            Consumer<MonitoredPlan> onShown,
            Consumer<FreshetException> onFailure) {}

    private static final Logger LOG = LoggerFactory.getLogger(PlanLifetime.class);
    private static final Duration RETRY_PAUSE = Duration.ofMillis(500);

    private final Deployment deployment;
    private final NodeParts node;
    private final Path folder;
    private final PendingChange pending;
    private final UncheckedEntries unchecked;
    private final long beganNanos = System.nanoTime();
    private final Resources resources = new Resources();

    /** Completes once the plan runs, or is found to have to wait for the warehouse. */
    private final CompletableFuture<Void> settled = new CompletableFuture<>();

    private @Nullable BackgroundThread starter;
    private boolean bound;
    private volatile @Nullable HostedServices services;
    private volatile @Nullable PlanRuntime runtime;
    private volatile String trouble = "";
    private volatile boolean holdsSenders;
    private volatile boolean closed;

    PlanLifetime(Deployment deployment, NodeParts node) {
        this.deployment = deployment;
        this.node = node;
        this.folder = deployment.folder().path();
        this.pending = new PendingChange(folder);
        this.unchecked = new UncheckedEntries(folder, node.log());
    }

    void start() {
        node.log().configure(new LogLimits(deployment.pipeline().log().maxBytes()));
        node.gate().limitBy(deployment.plan());
        starter = BackgroundThread.of("start of the plan", this::startRuntime, this::failed)
                .start();
    }

    /** Waits until the plan runs or is known to wait for the warehouse, and throws if it cannot start. */
    void awaitSettled() {
        try {
            settled.join();
        } catch (CompletionException e) {
            throw (FreshetException) Objects.requireNonNull(e.getCause());
        }
    }

    Deployment deployment() {
        return deployment;
    }

    Optional<HostedServices> services() {
        return Optional.ofNullable(services);
    }

    Optional<PlanRuntime> runtime() {
        return Optional.ofNullable(runtime);
    }

    /** The refusal of a request that needs the warehouse, while that is awaited. */
    FreshetException unavailable() {
        return new FreshetException(Fault.ENVIRONMENT, "the service waits for its warehouse: " + trouble);
    }

    /** Why this source's senders are held back for longer than a moment, if they are. */
    Optional<String> holdReason(String source) {
        // Only a runtime passes on the blocks of a source that has a limit on its rejects.
        return holdsSenders || (runtime == null && !trouble.isEmpty() && gate().isLimited(source))
                ? Optional.of(unavailable().getMessage())
                : runtime().flatMap(PlanRuntime::holdReason);
    }

    @Override
    public StagingLog log() {
        return node.log();
    }

    @Override
    public RejectLimitGate gate() {
        return node.gate();
    }

    @Override
    public void waitsForWarehouse(LoadStatus status) {
        if (node.mode() == RuntimeSettings.Mode.ONE_LOAD) {
            return;
        }
        trouble = status.error();
        CheckpointStore checkpoints = new CheckpointStore(folder.resolve("state"), log().id());
        TableAdopter adopter = deployment.adopter(true);
        // A change of plan must be the log's last entry until it is finished, and an adoption must be its first.
        holdsSenders = pending.isReady() || adopter.needsEmptyLog(log());
        if (!holdsSenders) {
            bindPlan();
            adopter.begin(folder, log(), checkpoints);
            unchecked.begin();
        }
        long loaded = Objects.requireNonNullElse(checkpoints.positions().ceiling(0L), 0L);
        node.onShown().accept(new WaitingPlan(deployment.plan(), log(), status, loaded, beganNanos));
        admitSenders(null, unavailable().getMessage());
    }

    @Override
    public void fitsWarehouse() {
        unchecked.end();
    }

    @Override
    public void failed(FreshetException cause) {
        if (!closed) {
            settled.completeExceptionally(cause);
            node.onFailure().accept(cause);
        }
    }

    @Override
    public void close() {
        closed = true;
        settled.completeExceptionally(new FreshetException(Fault.ENVIRONMENT, "the service is stopping"));
        try (resources) {
            if (starter != null) {
                starter.close();
            }
        }
    }

    private void startRuntime() throws InterruptedException {
        HostedServices opened = awaitWarehouse();
        services = opened;
        bindPlan();
        RuntimeSettings settings = new RuntimeSettings(folder, node.mode(), unchecked.checkedLogEnd());
        PlanRuntime started;
        try {
            started = resources.add(PlanRuntime.start(
                    deployment.plan(), opened.client(), opened.client(), settings, deployment.adopter(true), this));
        } catch (FreshetException e) {
            throw closed || !unchecked.exist() ? e : unchecked.setAside(e);
        }
        if (!trouble.isEmpty()) {
            LOG.info("the warehouse is reached, and loading begins: {}", opened.warehouse());
        }
        holdsSenders = false;
        node.onShown().accept(started);
        admitSenders(started, "");
    }

    /** Only trouble that may pass is waited out. A wrong password, for one, ends the start. */
    private HostedServices awaitWarehouse() throws InterruptedException {
        while (true) {
            try {
                pending.finish(log(), deployment::remodeling);
                return Resources.open(this::openServices);
            } catch (WarehouseException e) {
                if (e.kind() != WarehouseException.Kind.OUTAGE || node.mode() == RuntimeSettings.Mode.ONE_LOAD) {
                    throw e;
                } else if (!e.getMessage().equals(trouble)) {
                    LOG.warn("nothing is loaded until the warehouse answers: {}", e.getMessage());
                    waitsForWarehouse(new LoadStatus(LoadStatus.State.OUTAGE, e.getMessage()));
                }
            }
            Thread.sleep(RETRY_PAUSE.toMillis());
        }
    }

    private HostedServices openServices(Resources attempt) {
        HostedServices opened = deployment
                .remoteServices()
                .map(remote -> HostedServices.elsewhere(deployment, remote))
                .orElseGet(() -> HostedServices.forThisProcess(
                        deployment, node.servicesAddress().apply(deployment), attempt));
        resources.add(attempt);
        return opened;
    }

    /** The plan goes on record before the log takes a row for it. */
    private void bindPlan() {
        if (!bound) {
            new PlanRecord(folder, deployment.commandOptions()).bind(deployment.plan(), log().lastPosition());
            bound = true;
        }
    }

    /** The runtime is published last, since its maintenance may pause the log again. */
    private void admitSenders(@Nullable PlanRuntime started, String stall) {
        node.senders().serve(deployment, started == null ? null : started.progress());
        log().stalled(stall);
        log().pause(holdsSenders);
        runtime = started;
        settled.complete(null);
    }
}
