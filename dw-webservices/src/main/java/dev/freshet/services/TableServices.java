package dev.freshet.services;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import dev.freshet.records.net.Addresses;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.warehouse.DatabaseSettings;
import dev.freshet.warehouse.Warehouse;
import dev.freshet.warehouse.protocol.LocalClient;
import dev.freshet.warehouse.protocol.WarehouseClient;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import javax.net.ssl.SSLContext;

/** The running services of one warehouse, on one port: {@code /tables/NAME} for each table, and {@code /warehouse}. */
public final class TableServices implements AutoCloseable {
    /** For queries and typed rows, beside the two calls that each group's loader may have in flight and a refresh per connection. */
    private static final int SPARE_THREADS = 32;

    private static final int MAX_WAITING_REQUESTS = 1_024;
    private static final long IDLE_THREAD_SECONDS = 30;
    private static final Duration CLOSE_WAIT = Duration.ofSeconds(5);

    static {
        // The JDK's server reads these once, from system properties alone. With Nagle's algorithm a call takes 45 ms.
        System.getProperties().putIfAbsent("sun.net.httpserver.nodelay", "true");
        System.getProperties().putIfAbsent("sun.net.httpserver.maxReqTime", "120");
    }

    private final HttpServer server;
    private final ExecutorService threads;
    private final AdmissionDeadline deadline;
    private final LocalClient local;

    private final ServiceDirectory directory;
    private final URI address;

    private TableServices(
            HttpServer server,
            ExecutorService threads,
            AdmissionDeadline deadline,
            ServiceDirectory directory,
            URI address) {
        this.server = server;
        this.threads = threads;
        this.deadline = deadline;
        this.local = directory.localClient();

        this.directory = directory;
        this.address = address;
    }

    /**
     * Starts listening. The warehouse stays the caller's to close, after the services.
     *
     * @param contents what the warehouse was opened with
     */
    public static TableServices start(Warehouse warehouse, DatabaseSettings contents, ServiceSettings settings) {
        ServiceDirectory services = new ServiceDirectory(warehouse, contents, settings);
        int groups = contents.tables().stream()
                .map(TableSpec::group)
                .collect(Collectors.toSet())
                .size();
        AdmissionDeadline deadline = new AdmissionDeadline();
        Router router = new Router(settings, deadline, services);
        HttpServer server = bind(settings);
        ExecutorService threads = threads(SPARE_THREADS + 2 * groups + contents.connections());
        server.createContext("/", router);
        server.setExecutor(deadline.watch(threads));
        server.start();
        return new TableServices(
                server,
                threads,
                deadline,
                services,
                address(settings, server.getAddress().getPort()));
    }

    /** Where a client on this machine finds the services, such as {@code http://127.0.0.1:7421}. */
    public URI address() {
        return address;
    }

    /** A client for this process. It needs no token, and no socket. */
    public WarehouseClient client() {
        return local;
    }

    /** Cuts the connections, and gives calls in flight a moment to leave the database. */
    @Override
    public void close() {
        server.stop(0);
        deadline.close();
        threads.shutdown();
        directory.cancelRefreshes();
        local.close();
        try {

            if (!threads.awaitTermination(CLOSE_WAIT.toSeconds(), TimeUnit.SECONDS)) {
                threads.shutdownNow();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        directory.close();
    }

    private static HttpServer bind(ServiceSettings settings) {
        try {
            SSLContext tls = settings.tls();
            if (tls == null) {
                return HttpServer.create(settings.address(), MAX_WAITING_REQUESTS);
            }
            HttpsServer server = HttpsServer.create(settings.address(), MAX_WAITING_REQUESTS);
            server.setHttpsConfigurator(new HttpsConfigurator(tls));
            return server;
        } catch (IOException e) {
            throw new FreshetException(
                    Fault.ENVIRONMENT,
                    "the table services cannot listen on " + Addresses.format(settings.address()) + ": "
                            + Messages.reason(e) + "; stop what holds the port, or choose another address",
                    e);
        }
    }

    private static ExecutorService threads(int count) {
        AtomicInteger started = new AtomicInteger();
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                count,
                count,
                IDLE_THREAD_SECONDS,
                TimeUnit.SECONDS,
                new ArrayBlockingQueue<>(MAX_WAITING_REQUESTS),
                work -> {
                    Thread thread = new Thread(work, "freshet-services-" + started.incrementAndGet());
                    thread.setDaemon(true);
                    return thread;
                });
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    private static URI address(ServiceSettings settings, int port) {
        return URI.create(settings.scheme() + Addresses.format(Addresses.reachable(settings.address(), port)));
    }
}
