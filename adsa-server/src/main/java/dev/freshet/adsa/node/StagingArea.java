package dev.freshet.adsa.node;

import dev.freshet.adsa.change.PendingChange;
import dev.freshet.adsa.deploy.DataFolder;
import dev.freshet.adsa.deploy.Deployment;
import dev.freshet.adsa.deploy.HostedServices;
import dev.freshet.adsa.deploy.UnfinishedRecovery;
import dev.freshet.adsa.ingest.IngestSecurity;
import dev.freshet.adsa.runtime.PlanRuntime;
import dev.freshet.adsa.runtime.RuntimeSettings;
import dev.freshet.records.FreshetException;
import dev.freshet.records.Resources;
import dev.freshet.records.net.Addresses;
import dev.freshet.records.net.Secret;
import dev.freshet.regulator.internal.Endpoint;
import dev.freshet.warehouse.protocol.WarehouseClient;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A staging area and, unless they run elsewhere, its table services: what {@code run}, {@code load} and {@code demo} start. */
public final class StagingArea implements AutoCloseable {
    /** Work that sends to the service and waits for it. */
    public interface Sending<T> {
        T to(Endpoint stagingArea) throws InterruptedException;
    }

    private static final Duration DRAIN_TIMEOUT = Duration.ofSeconds(20);
    private static final Duration LAST_REFRESH_TIMEOUT = Duration.ofSeconds(5);

    private final Resources resources;
    private final HostedServices services;
    private final PlanRuntime staging;
    private final Secret ownToken = Secret.random();

    private StagingArea(
            Deployment deployment,
            RuntimeSettings.Mode mode,
            InetSocketAddress listen,
            InetSocketAddress servicesListen,
            Resources resources) {
        this.resources = resources;
        boolean oneLoad = mode == RuntimeSettings.Mode.ONE_LOAD;
        // A load's port is for the load alone.
        IngestSecurity security = oneLoad
                ? new IngestSecurity(null, List.of(deployment.forAllSources(ownToken)))
                : deployment.ingestSecurity();
        deployment.folder().requireNoFlinkState();
        DataFolder.Hold hold = resources.add(deployment.folder().hold(DataFolder.Role.STAGING));
        new PendingChange(deployment.folder().path()).finish(deployment::remodeling);
        services = deployment
                .remoteServices()
                .map(remote -> HostedServices.elsewhere(deployment, remote))
                .orElseGet(() -> HostedServices.forThisProcess(deployment, servicesListen, resources));
        WarehouseClient client = services.client();
        RuntimeSettings settings =
                new RuntimeSettings(deployment.folder().path(), listen, security, mode, deployment.commandOptions());
        staging = resources.add(
                PlanRuntime.start(deployment.plan(), client, client, settings, deployment.takeover(true)));
        if (!oneLoad) {
            hold.announce(Addresses.format(
                    Addresses.reachable(staging.address(), staging.address().getPort())));
        }
    }

    public static StagingArea start(Deployment deployment, InetSocketAddress listen, InetSocketAddress servicesListen) {
        new UnfinishedRecovery(deployment.folder()).requireNone();
        return Resources.open(resources ->
                new StagingArea(deployment, RuntimeSettings.Mode.SERVICE, listen, servicesListen, resources));
    }

    /** A service on free ports, for {@link #feed} to send to. */
    public static StagingArea forOneLoad(Deployment deployment) {
        InetSocketAddress anyPort = Addresses.loopback(0);
        return Resources.open(
                resources -> new StagingArea(deployment, RuntimeSettings.Mode.ONE_LOAD, anyPort, anyPort, resources));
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

    public PlanRuntime staging() {
        return staging;
    }

    public URI servicesAddress() {
        return services.address();
    }

    public WarehouseClient client() {
        return services.client();
    }

    public String warehouse() {
        return services.warehouse();
    }

    /** Runs the sender, and ends its waiting if the staging area fails. */
    public <T> T feed(Sending<T> sender) throws InterruptedException {
        Thread sending = Thread.currentThread();
        CompletableFuture<FreshetException> failure = new CompletableFuture<>();
        staging.onFailure(cause -> {
            if (failure.complete(cause)) {
                sending.interrupt();
            }
        });
        try {
            return sender.to(new Endpoint(staging.address(), null, ownToken));
        } catch (InterruptedException | RuntimeException e) {
            if (failure.isDone()) {
                var unusedFlag = Thread.interrupted();
                throw failure.join();
            }
            throw e;
        } finally {
            failure.cancel(false);
        }
    }

    /** Returns false if rows are left in the log for the next start. */
    public boolean drain() throws InterruptedException {
        boolean loaded = staging.drain(DRAIN_TIMEOUT);
        if (loaded) {
            // The next start refreshes whatever view this leaves behind.
            var unusedTrouble = staging.refreshViews(LAST_REFRESH_TIMEOUT);
        }
        return loaded;
    }

    /** Ends a load: it waits for every view, however long that takes, and fails if one of them does. */
    public void finish() throws InterruptedException {
        staging.drain(DRAIN_TIMEOUT);
        Optional<String> trouble = staging.refreshViews(Duration.ofNanos(Long.MAX_VALUE));
        if (trouble.isPresent()) {
            throw new FreshetException(
                    FreshetException.Fault.ENVIRONMENT,
                    "the tables are loaded, but " + trouble.get() + "; mend the view, and run this again");
        }
    }

    @Override
    public void close() {
        resources.close();
    }
}
