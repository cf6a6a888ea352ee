package dev.freshet.transport.http;

import dev.freshet.records.net.Addresses;
import dev.freshet.records.net.Secret;
import dev.freshet.records.net.Tls;
import dev.freshet.transport.SocketListener;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Serves a list of routes, one request a connection. */
public final class WebServer implements AutoCloseable {
    /**
     * Where to listen, and whom to let in.
     *
     * @param tls from {@link Tls#server}; null for plain HTTP
     * @param token what every request must show as its bearer token; null to ask for none
     * @param senderTokens what opens the routes for senders as well
     */
    public record Settings(
            InetSocketAddress address,
            @Nullable SSLContext tls,
            @Nullable Secret token,
            List<Secret> senderTokens) {}

    static final int MAX_CONNECTIONS = 256;

    private static final int MAX_BYTES_IN_BODIES = 64 << 20;
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final HandlerPools workers;
    private final SocketListener listener;
    private final URI address;

    WebServer(Settings settings, Duration patience, List<HttpRoute> routes) {
        workers = new HandlerPools(routes);
        RouteTable served = new RouteTable(settings, routes);
        listener = new SocketListener("freshet-http", settings.tls(), MAX_CONNECTIONS);
        var shared = new HttpConnection.Shared(
                served, workers, listener::runUnlessClosed, new Semaphore(MAX_BYTES_IN_BODIES), patience);
        int port = listener.listen(
                        settings.address(), "HTTP", "--http", channel -> HttpConnection.begin(channel, shared))
                .getPort();
        address = URI.create((settings.tls() == null ? "http://" : "https://")
                + Addresses.format(Addresses.reachable(settings.address(), port)));
    }

    public static WebServer start(Settings settings, List<HttpRoute> routes) {
        return new WebServer(settings, PATIENCE, List.copyOf(routes));
    }

    /** Where a client on this machine finds it. */
    public URI address() {
        return address;
    }

    @Override
    public void close() {
        listener.close();
        workers.close();
    }
}
