package dev.freshet.adsa.http;

import dev.freshet.adsa.StagingStatus;
import dev.freshet.adsa.net.Listener;
import dev.freshet.records.net.Addresses;
import dev.freshet.records.net.HttpAdmission;
import dev.freshet.records.net.Secret;
import dev.freshet.records.net.Tls;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Serves {@code /}, {@code /health} and {@code /metrics} on a thread of its own, one request a connection. */
public final class StatusServer implements AutoCloseable {
    /**
     * Where to listen, and whom to let in.
     *
     * @param tls from {@link Tls#server}; null for plain HTTP
     * @param token what every request must show as its bearer token; null to ask for none
     */
    public record Settings(
            InetSocketAddress address,
            @Nullable SSLContext tls,
            @Nullable Secret token) {}

    static final int MAX_CONNECTIONS = 256;

    /** For all of it: handshake, request and reply. */
    private static final Duration CONNECTION_LIFE = Duration.ofSeconds(10);

    private final Listener listener;
    private final URI address;

    StatusServer(Settings settings, Duration connectionLife, String pipeline, Supplier<StagingStatus> status) {
        Routes routes = new Routes(new HttpAdmission(settings.address(), settings.token()), pipeline, status);
        listener = new Listener("freshet-http", settings.tls(), MAX_CONNECTIONS);
        int port = listener.listen(
                        settings.address(),
                        "HTTP",
                        "--http",
                        channel -> Exchange.begin(channel, routes, connectionLife))
                .getPort();
        address = URI.create((settings.tls() == null ? "http://" : "https://")
                + Addresses.format(Addresses.reachable(settings.address(), port)));
    }

    /** Starts listening. The status is asked for at each request. */
    public static StatusServer start(Settings settings, String pipeline, Supplier<StagingStatus> status) {
        return new StatusServer(settings, CONNECTION_LIFE, pipeline, status);
    }

    /** Where a client on this machine finds it. */
    public URI address() {
        return address;
    }

    @Override
    public void close() {
        listener.close();
    }
}
