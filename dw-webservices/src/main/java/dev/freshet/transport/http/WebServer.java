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

/** Serves a list of routes on one port, over HTTP/1.1 with keep-alive. */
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

    private final HandlerPools handlers;
    private final SocketListener listener;
    private final URI address;

    private WebServer(HandlerPools handlers, SocketListener listener, URI address) {
        this.handlers = handlers;
        this.listener = listener;
        this.address = address;
    }

    public static WebServer start(Settings settings, List<HttpRoute> routes) {
        return start(settings, ServerLimits.DEFAULT, routes);
    }

    public static WebServer start(Settings settings, ServerLimits limits, List<HttpRoute> routes) {
        var handlers = new HandlerPools(routes, limits);
        var listener = new SocketListener("freshet-http", settings.tls(), limits.connections());
        var shared = new HttpConnection.Shared(
                new RouteTable(settings, List.copyOf(routes)),
                handlers,
                listener,
                new Semaphore(limits.bodyBytes()),
                limits);
        int port = listener.listen(
                        settings.address(), "HTTP", "--http", channel -> HttpConnection.begin(channel, shared))
                .getPort();
        return new WebServer(
                handlers,
                listener,
                URI.create((settings.tls() == null ? "http://" : "https://")
                        + Addresses.format(Addresses.reachable(settings.address(), port))));
    }

    /** Where a client on this machine finds it. */
    public URI address() {
        return address;
    }

    /** Closes the port and every connection. Handlers that are running go on. */
    public void disconnect() {
        listener.close();
    }

    /** Disconnects, and interrupts the handlers that are still running after the grace period. */
    public void close(Duration grace) {
        disconnect();
        handlers.stop(grace);
    }

    @Override
    public void close() {
        close(Duration.ZERO);
    }
}
