package dev.freshet.adsa;

import dev.freshet.adsa.deploy.Deployment;
import dev.freshet.adsa.deploy.HostedServices;
import dev.freshet.adsa.deploy.ListenPolicy;
import dev.freshet.adsa.deploy.RunningServices;
import dev.freshet.adsa.follow.EmbeddedAgent;
import dev.freshet.adsa.follow.SourceConnectors;
import dev.freshet.adsa.node.ChangeRoute;
import dev.freshet.adsa.node.ReconcileRequest;
import dev.freshet.adsa.node.ServiceApi;
import dev.freshet.adsa.node.StagingArea;
import dev.freshet.adsa.restore.FirstAdoption;
import dev.freshet.records.FreshetException;
import dev.freshet.records.Resources;
import dev.freshet.records.spec.TableSpec;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The whole service within a Java program, as {@code freshet run} starts it. The commands {@code send}, {@code status},
 * {@code apply} and the others find it by its data folder.
 *
 * <pre>{@code
 * try (FreshetServer server = FreshetServer.builder(Path.of("shop.yaml")).http("127.0.0.1:8080").start()) {
 *     server.await();
 * }
 * }</pre>
 *
 * <p>Any thread may call it. Whatever goes wrong is a {@link FreshetException}, whose message names the remedy.
 */
public final class FreshetServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(FreshetServer.class);

    /** Completes with the failure, or with nothing when the server is stopped. */
    private final CompletableFuture<Optional<FreshetException>> ended = new CompletableFuture<>();

    private final Builder settings;
    private final Resources resources;
    private final StagingArea node;
    private final ServiceApi api;
    private final Optional<URI> httpAddress;
    private @Nullable EmbeddedAgent agent;
    private boolean stopping;

    private FreshetServer(Builder settings, Deployment deployment, Resources resources) {
        this.settings = settings;
        this.resources = resources;
        node = resources.add(
                StagingArea.start(deployment, settings.sendersAddress(deployment), settings::servicesAddress));
        node.onFailure(this::fail);
        ChangeRoute changes = new ChangeRoute(node, settings.variables, new PlanSwap());
        api = resources.add(ServiceApi.start(node, List.of(changes.route(), ReconcileRequest.route(node))));
        resources.add(new RunningServices(settings.variables).list(deployment.folder()));
        httpAddress = settings.httpAddress(deployment).map(api::serve);
        resources.add(this::stopFollowing);
    }

    /** Begins to describe a server for this pipeline file. Every setting has the default of {@code freshet run}. */
    public static Builder builder(Path pipelineFile) {
        return new Builder(pipelineFile);
    }

    /** Where senders connect, with the port that was picked if 0 was asked for. */
    public InetSocketAddress address() {
        return node.address();
    }

    /** Where the dashboard, {@code /health} and {@code /metrics} are, if they were asked for. */
    public Optional<URI> httpAddress() {
        return httpAddress;
    }

    /** Where the table services are. It is empty while a warehouse of this process has not been reached. */
    public Optional<URI> servicesAddress() {
        return node.servicesIfReached().map(HostedServices::address);
    }

    /** Names the warehouse for people. It is empty while that has not been reached. */
    public Optional<String> warehouse() {
        return node.servicesIfReached().map(HostedServices::warehouse);
    }

    /** Names for people the live sources that the server follows itself, if there are any. */
    public synchronized Optional<String> following() {
        return Optional.ofNullable(agent).map(EmbeddedAgent::description);
    }

    /** Calls back once, on any thread, if the server stops working for good. Nothing acknowledged is lost by that. */
    public void onFailure(Consumer<FreshetException> listener) {
        var unused = ended.thenAccept(failure -> failure.ifPresent(listener));
    }

    /** Waits until another thread has stopped the server, or throws the failure that ends it first. */
    public void await() throws InterruptedException {
        Optional<FreshetException> failure;
        try {
            failure = ended.get();
        } catch (ExecutionException e) {
            throw new IllegalStateException(e);
        }
        if (failure.isPresent()) {
            throw failure.get();
        }
    }

    /**
     * Takes no more rows, gives the warehouse some seconds to load what is staged, and frees the ports and the data folder.
     *
     * @return false if rows may be left in the log, which the next start loads
     */
    public boolean stop() {
        try (resources) {
            return stopFollowing() && !ended.isDone() && node.drain();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        } finally {
            ended.complete(Optional.empty());
        }
    }

    /** The same as {@link #stop}. */
    @Override
    public void close() {
        var unused = stop();
    }

    private void fail(FreshetException cause) {
        ended.complete(Optional.of(cause));
    }

    private synchronized Optional<EmbeddedAgent> newAgent(Deployment deployment) {
        if (settings.follows
                && !stopping
                && !SourceConnectors.liveSources(deployment.pipeline()).isEmpty()) {
            agent = new EmbeddedAgent(deployment, node::ownEndpoint, settings.notices, this::fail);
        }
        return Optional.ofNullable(agent);
    }

    private synchronized void closeAgent() {
        if (agent != null) {
            agent.close();
            agent = null;
        }
    }

    /** Returns false if the server was stopping already. */
    private synchronized boolean stopFollowing() {
        boolean first = !stopping;
        stopping = true;
        closeAgent();
        return first;
    }

    private final class PlanSwap implements ChangeRoute.Listener {
        @Override
        public void validate(Deployment edited) {
            settings.requireAllowedAddresses(edited);
            if (settings.follows) {
                var unused = SourceConnectors.ofAll(edited);
            }
        }

        @Override
        public void logged() {
            closeAgent();
        }

        @Override
        public void applied(Deployment edited) {
            try {
                api.takeUpSecurity();
                newAgent(edited).ifPresent(EmbeddedAgent::start);
            } catch (FreshetException e) {
                fail(e);
                throw e;
            }
            settings.onApplied.accept(FreshetServer.this, edited.pipeline().file());
        }
    }

    /** The settings of a server. They are those of {@code freshet run}, and must not be changed after {@link #start}. */
    public static final class Builder {
        private final Path pipelineFile;
        private Map<String, String> variables = System.getenv();
        private @Nullable Path dataFolder;
        private @Nullable String warehouseUrl;
        private String listen = ListenPolicy.DEFAULT_SENDERS;
        private @Nullable String services;
        private @Nullable String http;
        private ListenPolicy policy = new ListenPolicy(false);
        private boolean follows;
        private Consumer<String> notices = notice -> LOG.info("{}", notice);
        private BiConsumer<FreshetServer, Path> onApplied = (server, file) -> LOG.info("applied {}", file);

        private Builder(Path pipelineFile) {
            this.pipelineFile = pipelineFile;
        }

        /** The values of the pipeline's {@code ${NAME}}s. By default they are the process's environment. */
        public Builder variables(Map<String, String> values) {
            variables = Map.copyOf(values);
            return this;
        }

        /** Holds the log, the state and the embedded warehouse. By default it is {@code .freshet/NAME} beside the pipeline. */
        public Builder dataFolder(@Nullable Path folder) {
            dataFolder = folder;
            return this;
        }

        /** The warehouse, in place of the pipeline's. */
        public Builder warehouse(@Nullable String jdbcUrl) {
            warehouseUrl = jdbcUrl;
            return this;
        }

        /** Where senders connect, as {@code HOST:PORT}. The default is {@code 127.0.0.1:7420}, and port 0 picks a free one. */
        public Builder listen(String hostAndPort) {
            listen = hostAndPort;
            return this;
        }

        /** Where the table services listen. The default is {@code 127.0.0.1:7421} if a table is open, and else any free port. */
        public Builder services(@Nullable String hostAndPort) {
            services = hostAndPort;
            return this;
        }

        /** Serves the dashboard, {@code /health}, {@code /metrics} and {@code /sources} there. By default they are off. */
        public Builder http(@Nullable String hostAndPort) {
            http = hostAndPort;
            return this;
        }

        /** Allows listening beyond loopback without TLS and a token. */
        public Builder insecure(boolean allowed) {
            policy = new ListenPolicy(allowed);
            return this;
        }

        /** Also follows the pipeline's live sources, as {@code freshet agent} would. */
        public Builder follow(boolean alsoFollows) {
            follows = alsoFollows;
            return this;
        }

        /** Takes the lines that the live sources have for the user. By default they are logged. */
        public Builder notices(Consumer<String> listener) {
            notices = listener;
            return this;
        }

        /** Hears of each pipeline file that {@code freshet apply} or {@code rebuild} has moved the server to. */
        public Builder onApplied(BiConsumer<FreshetServer, Path> listener) {
            onApplied = listener;
            return this;
        }

        /** Returns once the server takes rows, which it also does while its warehouse is down. */
        public FreshetServer start() throws InterruptedException {
            Deployment deployment = Deployment.read(pipelineFile, variables, dataFolder, warehouseUrl);
            requireAllowedAddresses(deployment);
            FirstAdoption.copyKeylessTables(deployment, notices);
            FreshetServer server = Resources.open(resources -> new FreshetServer(this, deployment, resources));
            try {
                Optional<EmbeddedAgent> agent = server.newAgent(deployment);
                if (agent.isPresent()) {
                    agent.get().startAndAwait(server.ended);
                }
                if (server.ended.isDone()) {
                    server.await();
                }
                return server;
            } catch (InterruptedException | RuntimeException e) {
                server.resources.close();
                throw e;
            }
        }

        private void requireAllowedAddresses(Deployment deployment) {
            var unused = List.of(sendersAddress(deployment), httpAddress(deployment), servicesAddress(deployment));
        }

        private InetSocketAddress sendersAddress(Deployment deployment) {
            return policy.allowedForSenders(listen, deployment);
        }

        private Optional<InetSocketAddress> httpAddress(Deployment deployment) {
            return Optional.ofNullable(http).map(address -> policy.allowed(address, deployment));
        }

        private InetSocketAddress servicesAddress(Deployment deployment) {
            boolean anyOpen = deployment.plan().tableSpecs().stream().anyMatch(TableSpec::open);
            return policy.allowed(
                    services != null ? services : anyOpen ? ListenPolicy.DEFAULT_SERVICES : "0", deployment);
        }
    }
}
