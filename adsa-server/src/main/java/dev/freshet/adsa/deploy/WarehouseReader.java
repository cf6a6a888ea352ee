package dev.freshet.adsa.deploy;

import dev.freshet.services.client.ServicesClient;
import dev.freshet.warehouse.ResultSink;
import dev.freshet.warehouse.Warehouse;
import dev.freshet.warehouse.jdbc.DialectRegistry;
import dev.freshet.warehouse.jdbc.JdbcWarehouse;
import java.net.URI;
import java.util.Optional;
import java.util.function.Consumer;

/** Reads the warehouse whether or not a service runs. DuckDB locks its file, so then only the service can read it. */
public record WarehouseReader(Deployment deployment) {
    public void query(String sql, ResultSink sink) {
        read(services -> services.query(sql, sink), warehouse -> warehouse.query(sql, sink));
    }

    public void rejects(ResultSink sink) {
        read(services -> services.rejects(sink), warehouse -> warehouse.rejects(sink));
    }

    private void read(Consumer<ServicesClient> throughServices, Consumer<Warehouse> directly) {
        Optional<ServicesClient> services = deployment
                .remoteServices()
                .map(deployment::client)
                .or(() -> holderOfTheFile().map(deployment::localClient));
        if (services.isPresent()) {
            throughServices.accept(services.get());
            return;
        }
        try (Warehouse warehouse = JdbcWarehouse.openToQuery(deployment.warehouse())) {
            directly.accept(warehouse);
        }
    }

    private Optional<URI> holderOfTheFile() {
        boolean inFile = DialectRegistry.isFile(deployment.warehouse().url());
        return inFile ? deployment.folder().announced(DataFolder.Role.SERVICES).map(URI::create) : Optional.empty();
    }
}
