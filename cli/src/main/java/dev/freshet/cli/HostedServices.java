package dev.freshet.cli;

import dev.freshet.records.Resources;
import dev.freshet.warehouse.Warehouse;
import dev.freshet.warehouse.WarehouseSettings;
import dev.freshet.warehouse.jdbc.JdbcWarehouse;
import dev.freshet.warehouse.soap.TableServices;
import java.net.InetSocketAddress;
import java.net.URI;

/** The warehouse and its table services, within this process. */
record HostedServices(URI address, String warehouse) {
    static HostedServices start(Deployment deployment, InetSocketAddress listen, Resources resources) {
        WarehouseSettings settings = deployment.warehouse();
        DataFolder.Hold hold = resources.add(deployment.folder().hold(DataFolder.Role.SERVICES));
        Warehouse warehouse = resources.add(JdbcWarehouse.open(settings));
        TableServices services = resources.add(TableServices.start(warehouse, settings, deployment.services(listen)));
        hold.announce(services.address().toString());
        return new HostedServices(services.address(), warehouse.description());
    }
}
