package dev.freshet.services;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import dev.freshet.records.net.Addresses;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.services.soap.PayloadReader;
import dev.freshet.transport.http.ServerLimits;
import dev.freshet.transport.http.WebServer;
import dev.freshet.warehouse.DatabaseSettings;
import dev.freshet.warehouse.Warehouse;
import dev.freshet.warehouse.protocol.LocalClient;
import dev.freshet.warehouse.protocol.WarehouseClient;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;

/** The running services of one warehouse, on one port: {@code /tables/NAME} for each table, and {@code /warehouse}. */
public final class TableServices implements AutoCloseable {
    /** Threads for queries and typed rows. Each group's loader gets two more, and each connection one for a refresh. */
    private static final int SPARE_THREADS = 32;

    private static final int MAX_CONNECTIONS = 2_000;
    private static final Duration HEAD_TIME = Duration.ofSeconds(5);
    private static final Duration BODY_TIME = Duration.ofMinutes(2);
    private static final Duration CLOSE_WAIT = Duration.ofSeconds(5);

    private final WebServer server;
    private final ServiceDirectory directory;
    private final LocalClient local;

    private TableServices(WebServer server, ServiceDirectory directory) {
        this.server = server;
        this.directory = directory;
        this.local = directory.localClient();
    }

    /**
     * Starts listening. The warehouse stays the caller's to close, after the services.
     *
     * @param contents what the warehouse was opened with
     */
    public static TableServices start(Warehouse warehouse, DatabaseSettings contents, ServiceSettings settings) {
        ServiceDirectory directory = new ServiceDirectory(warehouse, contents, settings);
        var port = new WebServer.Settings(settings.address(), settings.tls(), settings.token(), List.of());
        try {
            return new TableServices(
                    WebServer.start(port, limits(contents), new ServiceRoutes(settings, directory).all()), directory);
        } catch (FreshetException cannotListen) {
            directory.close();
            String reason = cannotListen.getCause() instanceof IOException io ? Messages.reason(io) : "no such host";
            throw new FreshetException(
                    Fault.ENVIRONMENT,
                    "the table services cannot listen on " + Addresses.format(settings.address()) + ": " + reason
                            + "; stop what holds the port, or choose another address",
                    cannotListen);
        }
    }

    /** Where a client on this machine finds the services, such as {@code http://127.0.0.1:7421}. */
    public URI address() {
        return server.address();
    }

    /** A client for this process. It needs no token, and no socket. */
    public WarehouseClient client() {
        return local;
    }

    /** Cuts the connections, and gives calls in flight a moment to leave the database. */
    @Override
    public void close() {
        server.disconnect();
        directory.cancelRefreshes();
        local.close();
        server.close(CLOSE_WAIT);
        directory.close();
    }

    private static ServerLimits limits(DatabaseSettings contents) {
        int groups = (int)
                contents.tables().stream().map(TableSpec::group).distinct().count();
        return new ServerLimits(
                MAX_CONNECTIONS,
                SPARE_THREADS + 2 * groups + contents.connections(),
                2 * PayloadReader.MAX_REQUEST_BYTES,
                HEAD_TIME,
                BODY_TIME,
                BODY_TIME,
                ServerLimits.DEFAULT.idleTime());
    }
}
