package dev.freshet.adsa.deploy;

import dev.freshet.records.Resources;
import dev.freshet.records.net.Secret;
import dev.freshet.services.TableServices;
import dev.freshet.warehouse.DatabaseSettings;
import dev.freshet.warehouse.Warehouse;
import dev.freshet.warehouse.jdbc.JdbcWarehouse;
import dev.freshet.warehouse.protocol.WarehouseClient;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Optional;

/** The warehouse and its table services, as a process that hosts or calls them sees them. */
public record HostedServices(URI address, WarehouseClient client, String warehouse) {
    public static HostedServices elsewhere(Deployment deployment, URI address) {
        return new HostedServices(address, deployment.client(address), "the table services at " + address);
    }

    /** Where the pipeline has no token, one is made that only the data folder's owner can read. */
    public static HostedServices forThisProcess(Deployment deployment, InetSocketAddress listen, Resources resources) {
        boolean guarded = deployment.security().token().isPresent();
        return start(deployment, listen, guarded ? Optional.empty() : Optional.of(Secret.random()), resources);
    }

    /** Where the pipeline has no token, whoever reaches the port may do everything. */
    public static HostedServices forAnyone(Deployment deployment, InetSocketAddress listen, Resources resources) {
        return start(deployment, listen, Optional.empty(), resources);
    }

    private static HostedServices start(
            Deployment deployment, InetSocketAddress listen, Optional<Secret> ownerToken, Resources resources) {
        DatabaseSettings settings = deployment.warehouse();
        DataFolder.Hold hold = resources.add(deployment.folder().hold(DataFolder.Role.SERVICES));
        // A staging area that is waiting for the port must find the token as soon as the port answers.
        hold.confide(ownerToken);
        Warehouse warehouse = resources.add(JdbcWarehouse.open(settings));
        TableServices services =
                resources.add(TableServices.start(warehouse, settings, deployment.services(listen, ownerToken)));
        hold.announce(services.address().toString());
        return new HostedServices(services.address(), services.client(), warehouse.description());
    }
}
