package dev.freshet.flink;

import dev.freshet.engine.plan.Plan;
import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.pipeline.sections.SecuritySettings;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Resources;
import dev.freshet.records.net.Secret;
import dev.freshet.services.client.ServicesClient;
import dev.freshet.warehouse.DatabaseSettings;
import dev.freshet.warehouse.Warehouse;
import dev.freshet.warehouse.WarehouseViews;
import dev.freshet.warehouse.jdbc.DialectRegistry;
import dev.freshet.warehouse.jdbc.JdbcWarehouse;
import dev.freshet.warehouse.protocol.LoadTarget;
import dev.freshet.warehouse.protocol.WarehouseTarget;
import java.io.Serializable;
import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where the committer writes. */
sealed interface WarehouseDestination extends Serializable {
    /** The table services, or the same code within the committer. */
    record Opened(LoadTarget tables, WarehouseViews views) {}

    Opened open(Plan plan, Path scratch, Resources resources);

    /** The services that {@code freshet flink} hosts beside the embedded cluster. */
    record Hosted(String address, @Nullable String token) implements WarehouseDestination {
        @Override
        public Opened open(Plan plan, Path scratch, Resources resources) {
            SecuritySettings security = plan.pipeline().security();
            ServicesClient client = new ServicesClient(
                    URI.create(address),
                    security.pinnedTls().orElse(null),
                    token != null ? new Secret(token) : security.token().orElse(null));
            return new Opened(client, client);
        }

        @Override
        public String toString() {
            return address;
        }
    }

    /**
     * What the pipeline names, unless a JDBC URL is given in its place.
     *
     * @param ownerTokenFile where table services that share the job's data folder keep their token
     */
    record AsWritten(@Nullable String url, @Nullable String ownerTokenFile) implements WarehouseDestination {
        AsWritten(@Nullable String url) {
            this(url, null);
        }

        @Override
        public Opened open(Plan plan, Path scratch, Resources resources) {
            Pipeline pipeline = plan.pipeline();
            Optional<URI> services =
                    url != null ? Optional.empty() : pipeline.warehouse().services();
            if (services.isPresent()) {
                ServicesClient client = new ServicesClient(
                        services.get(),
                        pipeline.security().clientTls().orElse(null),
                        pipeline.security().token().orElse(null),
                        ownerTokenFile == null ? null : Path.of(ownerTokenFile));
                return new Opened(client, client);
            }
            var written = pipeline.warehouse();
            boolean ownCredentials = url != null && url.matches("(?is).*([?&]user=|//[^/]*@).*");
            DatabaseSettings settings = new DatabaseSettings(
                    url != null ? new Secret(url) : written.url().orElse(null),
                    ownCredentials ? null : written.user().orElse(null),
                    ownCredentials ? null : written.password().orElse(null),
                    scratch.resolve("warehouse.duckdb"),
                    pipeline.name(),
                    plan.tableSpecs(),
                    plan.viewSpecs(),
                    written.connections());
            Warehouse warehouse = resources.add(JdbcWarehouse.open(settings));
            return new Opened(resources.add(new WarehouseTarget(warehouse, settings, scratch)), warehouse.views());
        }

        /** A task may run on any machine, so it cannot have a warehouse that is a file. */
        void requireServer(Pipeline pipeline) {
            boolean served = url == null && pipeline.warehouse().services().isPresent();
            Secret database =
                    url != null ? new Secret(url) : pipeline.warehouse().url().orElse(null);
            if (!served && DialectRegistry.isFile(database)) {
                throw new FreshetException(
                        Fault.USAGE,
                        "a cluster cannot write to DuckDB's file; name a MySQL server in warehouse.url,"
                                + " or run \"freshet warehouse\" and name it in warehouse.services");
            }
        }

        @Override
        public String toString() {
            return "the pipeline's warehouse";
        }
    }
}
