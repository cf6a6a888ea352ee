package dev.freshet.adsa.node;

import dev.freshet.adsa.deploy.DataFolder;
import dev.freshet.adsa.deploy.Deployment;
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

/** A service's HTTP routes. They are always served on a private port, which {@link ServiceClient} finds. */
public final class ServiceApi {
    private final Deployment deployment;
    private final Resources resources;
    private final List<HttpRoute> routes = new ArrayList<>();

    private ServiceApi(Deployment deployment, StagingArea service, Resources resources) {
        this.deployment = deployment;
        this.resources = resources;
        routes.addAll(resources.add(new StatusMonitor(service::staging)).routes());
        routes.add(SourceRoute.of(deployment, service.staging()));
        routes.add(ReplayRequest.route(service));
        routes.add(StoredRejects.route(sink -> service.client().newestRejects(sink)));
        routes.add(ForecastRoute.of(service.staging()::fits));
    }

    public static ServiceApi start(Deployment deployment, StagingArea service, Resources resources) {
        return start(deployment, service, List.of(), resources);
    }

    /** The further routes are served on the private port alone. */
    public static ServiceApi start(
            Deployment deployment, StagingArea service, List<HttpRoute> further, Resources resources) {
        ServiceApi api = new ServiceApi(deployment, service, resources);
        api.serveTheOwner(further);
        return api;
    }

    /** Serves the routes at an address of the user's choice too, under the pipeline's security. */
    public URI serve(InetSocketAddress address) {
        SecuritySettings security = deployment.security();
        var settings = new WebServer.Settings(
                address,
                security.serverTls().orElse(null),
                security.token().orElse(null),
                security.senders().stream().map(SecuritySettings.Sender::token).toList());
        return resources.add(WebServer.start(settings, routes)).address();
    }

    private void serveTheOwner(List<HttpRoute> further) {
        List<HttpRoute> all = Stream.concat(routes.stream(), further.stream()).toList();
        Secret token = Secret.random();
        WebServer server = resources.add(
                WebServer.start(new WebServer.Settings(Addresses.loopback(0), null, token, List.of()), all));
        DataFolder.Hold hold = resources.add(deployment.folder().hold(DataFolder.Role.API));
        hold.confide(Optional.of(token));
        hold.announce(server.address().toString());
    }
}
