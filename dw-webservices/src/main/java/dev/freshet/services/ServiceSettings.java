package dev.freshet.services;

import dev.freshet.records.net.Addresses;
import dev.freshet.records.net.Secret;
import dev.freshet.records.net.Tls;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.ZoneId;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Where the services listen, and whom they let in.
 *
 * @param address with port 0 for any free port
 * @param scratch a folder for parts and query results that outgrow memory
 * @param zone the pipeline's, for typed rows whose times have no offset
 * @param tls from {@link Tls#server}; null for plain HTTP
 * @param token what every request must show as its bearer token; null to ask for none
 * @param ownerToken what a request must show to do more than read a WSDL or add rows to an open table; null to ask for none
 */
public record ServiceSettings(
        InetSocketAddress address,
        Path scratch,
        ZoneId zone,
        @Nullable SSLContext tls,
        @Nullable Secret token,
        @Nullable Secret ownerToken) {
    /** Whoever is let in may do everything. */
    public ServiceSettings(
            InetSocketAddress address, Path scratch, ZoneId zone, @Nullable SSLContext tls, @Nullable Secret token) {
        this(address, scratch, zone, tls, token, null);
    }

    /** Plain HTTP on a free loopback port. */
    public static ServiceSettings local(Path scratch, ZoneId zone, @Nullable Secret token) {
        return new ServiceSettings(Addresses.loopback(0), scratch, zone, null, token);
    }

    String scheme() {
        return tls == null ? "http://" : "https://";
    }
}
