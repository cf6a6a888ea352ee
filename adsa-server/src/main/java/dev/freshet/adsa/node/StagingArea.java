package dev.freshet.adsa.node;

import dev.freshet.adsa.change.PendingChange;
import dev.freshet.adsa.deploy.DataFolder;
import dev.freshet.adsa.deploy.Deployment;
import dev.freshet.adsa.deploy.HostedServices;
import dev.freshet.adsa.deploy.UnfinishedRecovery;
import dev.freshet.adsa.log.LogLimits;
import dev.freshet.adsa.log.StagingLog;
import dev.freshet.adsa.runtime.PlanRuntime;
import dev.freshet.adsa.runtime.RejectLimitGate;
import dev.freshet.adsa.runtime.RuntimeSettings;
import dev.freshet.adsa.watch.MonitoredPlan;
import dev.freshet.records.FreshetException;
import dev.freshet.records.Resources;
import dev.freshet.records.net.Addresses;
import dev.freshet.regulator.internal.Endpoint;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The node. It owns the data folder, the log and the senders' port for as long as the process serves, and runs one {@link
 * PlanRuntime} at a time behind the log.
 */
public final class StagingArea implements AutoCloseable {
    /** Work that sends to the service and waits for it. */
    public interface Sending<T> {
        T to(Endpoint stagingArea) throws InterruptedException;
    }

    private static final Duration DRAIN_TIMEOUT = Duration.ofSeconds(20);
    private static final Duration LAST_REFRESH_TIMEOUT = Duration.ofSeconds(5);

    private final CompletableFuture<FreshetException> failure = new CompletableFuture<>();
    private final Resources resources;
    private final SenderPort senders;
    private final PlanLifetime.NodeParts parts;
    private volatile @Nullable MonitoredPlan monitored;
    private PlanLifetime plan;
    private boolean closed;

    private StagingArea(
            Deployment deployment,
            RuntimeSettings.Mode mode,
            InetSocketAddress listen,
            Function<Deployment, InetSocketAddress> servicesAddress,
            Resources resources) {
        this.resources = resources;
        boolean oneLoad = mode == RuntimeSettings.Mode.ONE_LOAD;
        deployment.folder().requireNoFlinkState();
        DataFolder.Hold hold = resources.add(deployment.folder().hold(DataFolder.Role.STAGING));
        StagingLog log = resources.add(StagingLog.open(
                deployment.folder().path().resolve("log"),
                new LogLimits(deployment.pipeline().log().maxBytes()),
                InstantSource.system()));
        log.onFailure(failure::complete);
        log.pause(true);
        RejectLimitGate gate = new RejectLimitGate(log);
        senders = resources.add(new SenderPort(listen, gate, oneLoad));
        parts = new PlanLifetime.NodeParts(
                mode, log, gate, senders, servicesAddress, shown -> monitored = shown, failure::complete);
        plan = new PlanLifetime(deployment, parts);
        resources.add(this::closePlan);
        plan.start();
        plan.awaitSettled();
        if (!oneLoad) {
            hold.announce(Addresses.format(senders.localAddress()));
        }
    }

    /**
     * Starts a service. If its warehouse is out of reach, it takes rows all the same, and loads them when that is back.
     *
     * @param servicesAddress says where each plan's table services listen, unless they run elsewhere
     */
    public static StagingArea start(
            Deployment deployment, InetSocketAddress listen, Function<Deployment, InetSocketAddress> servicesAddress) {
        new UnfinishedRecovery(deployment.folder()).requireNone();
        return Resources.open(resources ->
                new StagingArea(deployment, RuntimeSettings.Mode.SERVICE, listen, servicesAddress, resources));
    }

    /** A service on free ports, for {@link #feed} to send to. */
    public static StagingArea forOneLoad(Deployment deployment) {
        InetSocketAddress anyPort = Addresses.loopback(0);
        return Resources.open(resources ->
                new StagingArea(deployment, RuntimeSettings.Mode.ONE_LOAD, anyPort, any -> anyPort, resources));
    }

    /** Does as a start would with a change of plan that a crash has left, so that the record says which plan stands. */
    public static void finishChange(Deployment deployment) {
        PendingChange pending = new PendingChange(deployment.folder().path());
        if (pending.exists()) {
            try (Resources resources = new Resources()) {
                resources.add(deployment.folder().hold(DataFolder.Role.STAGING));
                pending.finish(deployment::remodeling);
            }
        }
    }

    /**
     * Swaps in the plan that the runtime's {@linkplain PlanMaintenance#change maintenance has just logged}. Senders stay
     * connected, and go on once the new plan runs.
     */
    public void switchTo(Deployment edited) {
        PlanLifetime next = new PlanLifetime(edited, parts);
        try {
            replacePlan(next);
        } catch (FreshetException e) {
            failure.complete(e);
            throw e;
        }
        next.awaitSettled();
    }

    public Deployment deployment() {
        return plan().deployment();
    }

    /** The plan at work. It throws while the warehouse is awaited. */
    public PlanRuntime runtime() {
        PlanLifetime current = settledPlan();
        return current.runtime().orElseThrow(current::unavailable);
    }

    /** The table services. It throws while the warehouse is awaited. */
    public HostedServices services() {
        PlanLifetime current = settledPlan();
        return current.services().orElseThrow(current::unavailable);
    }

    public Optional<HostedServices> servicesIfReached() {
        return plan().services();
    }

    /** What the status routes show. During a swap that is still the old plan. */
    MonitoredPlan monitored() {
        return Objects.requireNonNull(monitored);
    }

    Optional<String> holdReason(String source) {
        return plan().holdReason(source);
    }

    /** Where senders connect. */
    public InetSocketAddress address() {
        return senders.address();
    }

    InetSocketAddress localAddress() {
        return senders.localAddress();
    }

    /** The way in for senders within this process. */
    public Endpoint ownEndpoint() {
        return senders.ownEndpoint(deployment());
    }

    /** Calls back once, on any thread, if a part stops for good. Nothing acknowledged is lost by that. */
    public void onFailure(Consumer<FreshetException> listener) {
        var unused = failure.thenAccept(listener);
    }

    /** Runs the sender, and ends its waiting if the staging area fails. */
    public <T> T feed(Sending<T> sender) throws InterruptedException {
        Thread sending = Thread.currentThread();
        CompletableFuture<FreshetException> stop = new CompletableFuture<>();
        onFailure(cause -> {
            if (stop.complete(cause)) {
                sending.interrupt();
            }
        });
        try {
            return sender.to(ownEndpoint());
        } catch (InterruptedException | RuntimeException e) {
            if (stop.isDone()) {
                var unusedFlag = Thread.interrupted();
                throw stop.join();
            }
            throw e;
        } finally {
            stop.cancel(false);
        }
    }

    /** Takes no more blocks, and loads what is staged. Returns false if rows are left in the log for the next start. */
    public boolean drain() throws InterruptedException {
        senders.close();
        PlanRuntime runtime = plan().runtime().orElse(null);
        if (runtime == null || failure.isDone() || !runtime.drain(DRAIN_TIMEOUT)) {
            return false;
        }
        // The next start refreshes whatever view this leaves behind.
        var unusedTrouble = runtime.refreshViews(LAST_REFRESH_TIMEOUT);
        return true;
    }

    /** Ends a load: it waits for every view, however long that takes, and fails if one of them does. */
    public void finish() throws InterruptedException {
        senders.close();
        runtime().drain(DRAIN_TIMEOUT);
        Optional<String> trouble = runtime().refreshViews(Duration.ofNanos(Long.MAX_VALUE));
        if (trouble.isPresent()) {
            throw new FreshetException(
                    FreshetException.Fault.ENVIRONMENT,
                    "the tables are loaded, but " + trouble.get() + "; mend the view, and run this again");
        }
    }

    /** Stops at once, which is as safe as a crash is. */
    @Override
    public void close() {
        resources.close();
    }

    private synchronized PlanLifetime plan() {
        return plan;
    }

    private PlanLifetime settledPlan() {
        PlanLifetime current = plan();
        current.awaitSettled();
        return current;
    }

    private synchronized void replacePlan(PlanLifetime next) {
        if (closed) {
            throw new FreshetException(FreshetException.Fault.ENVIRONMENT, "the service is stopping");
        }
        plan.close();
        plan = next;
        next.start();
    }

    private synchronized void closePlan() {
        closed = true;
        plan.close();
    }
}
