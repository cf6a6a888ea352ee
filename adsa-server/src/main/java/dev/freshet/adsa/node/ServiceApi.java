package dev.freshet.adsa.node;

import dev.freshet.adsa.deploy.DataFolder;
import dev.freshet.adsa.deploy.ServiceClient;
import dev.freshet.adsa.forecast.ForecastRoute;
import dev.freshet.adsa.watch.StatusMonitor;
import dev.freshet.adsa.watch.StoredRejects;
import dev.freshet.pipeline.sections.SecuritySettings;
import dev.freshet.records.Resources;
import dev.freshet.records.net.Addresses;
import dev.freshet.records.net.Secret;
import dev.freshet.transport.http.HttpRoute;
import dev.freshet.transport.http.WebServer;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A node's HTTP routes, which go on from plan to plan. They are always served on a private port, which {@link
 * ServiceClient} finds.
 */
public final class ServiceApi implements AutoCloseable {
    private final StagingArea service;
    private final Resources resources;
    private final List<HttpRoute> routes = new ArrayList<>();
    private @Nullable PublicPort publicPort;

    private record PublicPort(WebServer server, WebServer.Settings settings) {}

    private ServiceApi(StagingArea service, List<HttpRoute> ownerRoutes, Resources resources) {
        this.service = service;
        this.resources = resources;
        routes.addAll(resources.add(new StatusMonitor(service::monitored)).routes());
        routes.add(SourceRoute.of(service));
        routes.add(ReplayRequest.route(service));
        routes.add(StoredRejects.route(sink -> service.services().client().newestRejects(sink)));
        routes.add(ForecastRoute.of(() -> service.runtime().fits()));
        serveTheOwner(Stream.concat(routes.stream(), ownerRoutes.stream()).toList());
    }

    /** Starts to serve. The owner's routes are served on the private port alone */
    public static ServiceApi start(StagingArea service, List<HttpRoute> ownerRoutes) {
        return Resources.open(resources -> new ServiceApi(service, ownerRoutes, resources));
    }

    /** Serves the routes at an address of the user's choice too, under the pipeline's security. */
    public synchronized URI serve(InetSocketAddress address) {
        WebServer server = WebServer.start(settings(address), routes);
        publicPort = new PublicPort(
                server,
                settings(new InetSocketAddress(
                        address.getAddress(), server.address().getPort())));
        return server.address();
    }

    /** Opens that port again if the plan that now runs has other tokens, or a certificate, which may have been renewed. */
    public synchronized void takeUpSecurity() {
        PublicPort port = publicPort;
        if (port != null && !port.settings().equals(settings(port.settings().address()))) {
            port.server().close();
            serve(port.settings().address());
        }
    }

    @Override
    public synchronized void close() {
        try (resources) {
            if (publicPort != null) {
                publicPort.server().close();
                publicPort = null;
            }
        }
    }

    private WebServer.Settings settings(InetSocketAddress address) {
        SecuritySettings security = service.deployment().security();
        return new WebServer.Settings(
                address,
                security.serverTls().orElse(null),
                security.token().orElse(null),
                security.senders().stream().map(SecuritySettings.Sender::token).toList());
    }

    private void serveTheOwner(List<HttpRoute> all) {
        Secret token = Secret.random();
        WebServer server = resources.add(
                WebServer.start(new WebServer.Settings(Addresses.loopback(0), null, token, List.of()), all));
        DataFolder.Hold hold = resources.add(service.deployment().folder().hold(DataFolder.Role.API));
        hold.confide(Optional.of(token));
        hold.announce(server.address().toString());
    }
}
