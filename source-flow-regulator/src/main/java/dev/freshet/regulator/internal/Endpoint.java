package dev.freshet.regulator.internal;

import dev.freshet.records.net.Addresses;
import dev.freshet.records.net.Secret;
import java.net.InetSocketAddress;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Where the staging area listens, and what it takes to be let in. */
public record Endpoint(
        InetSocketAddress address,
        @Nullable SSLContext tls,
        @Nullable Secret token) {
    /** With neither TLS nor a token. */
    public static Endpoint plain(InetSocketAddress address) {
        return new Endpoint(address, null, null);
    }

    /** The token as a hello carries it. */
    Secret tokenOrNone() {
        return token == null ? new Secret("") : token;
    }

    @Override
    public String toString() {
        return Addresses.format(address);
    }
}
