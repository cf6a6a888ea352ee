package dev.freshet.adsa.node;

import dev.freshet.adsa.deploy.Deployment;
import dev.freshet.adsa.ingest.IngestSecurity;
import dev.freshet.adsa.ingest.IngestServer;
import dev.freshet.adsa.ingest.ProgressListener;
import dev.freshet.adsa.log.BlockIntake;
import dev.freshet.records.net.Addresses;
import dev.freshet.records.net.Secret;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.regulator.internal.Endpoint;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The node's listener for senders. It opens when the first plan is ready for them, and then stays open from plan to plan.
 */
final class SenderPort implements AutoCloseable {
    private final InetSocketAddress wanted;
    private final BlockIntake intake;
    private final boolean ownSendersOnly;
    private final Secret ownToken = Secret.random();
    private @Nullable IngestServer server;

    /** @param ownSendersOnly whether the port is for this process alone, as that of a load is */
    SenderPort(InetSocketAddress wanted, BlockIntake intake, boolean ownSendersOnly) {
        this.wanted = wanted;
        this.intake = intake;
        this.ownSendersOnly = ownSendersOnly;
    }

    /** Checks senders and their blocks against this deployment from now on. */
    synchronized void serve(Deployment deployment, @Nullable ProgressListener progress) {
        List<SourceSpec> sources = deployment.plan().sources();
        if (server == null) {
            server = IngestServer.start(wanted, intake, progress, sources, security(deployment));
        } else {
            server.replan(sources, security(deployment), progress);
        }
    }

    synchronized InetSocketAddress address() {
        return Objects.requireNonNull(server).address();
    }

    /** The address under which this machine reaches the port, which may listen on all interfaces. */
    InetSocketAddress localAddress() {
        return Addresses.reachable(address(), address().getPort());
    }

    /** The way in for senders within this process, which may write every source. */
    Endpoint ownEndpoint(Deployment deployment) {
        return ownSendersOnly
                ? new Endpoint(address(), null, ownToken)
                : deployment.localEndpoint(localAddress(), Optional.of(ownToken));
    }

    @Override
    public synchronized void close() {
        if (server != null) {
            server.close();
        }
    }

    private IngestSecurity security(Deployment deployment) {
        IngestSecurity security = ownSendersOnly ? IngestSecurity.NONE : deployment.ingestSecurity();
        if (!ownSendersOnly && security.tokens().isEmpty()) {
            return security;
        }
        return new IngestSecurity(
                security.tls(),
                Stream.concat(security.tokens().stream(), Stream.of(deployment.forAllSources(ownToken)))
                        .toList());
    }
}
