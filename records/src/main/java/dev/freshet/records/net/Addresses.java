package dev.freshet.records.net;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Socket addresses as users write them. */
public final class Addresses {
    private static final Pattern HOST_AND_PORT = Pattern.compile("(?:(?:\\[([0-9a-fA-F:.]+)]|([^:\\s]*)):)?(\\d{1,5})");
    private static final int MAX_PORT = 65_535;

    private Addresses() {}

    /** Reads {@code HOST:PORT}, {@code [IPV6]:PORT}, or a bare port on loopback. A host that is not found stays unresolved. */
    public static InetSocketAddress parse(String text) {
        Matcher parts = HOST_AND_PORT.matcher(text);
        if (!parts.matches() || Integer.parseInt(parts.group(3)) > MAX_PORT) {
            throw new FreshetException(
                    Fault.USAGE, Messages.quote(text) + " is not an address; write HOST:PORT, as in 127.0.0.1:7420");
        }
        String host = parts.group(1) != null ? parts.group(1) : parts.group(2);
        int port = Integer.parseInt(parts.group(3));
        return host == null || host.isEmpty() ? loopback(port) : new InetSocketAddress(host, port);
    }

    public static InetSocketAddress loopback(int port) {
        return new InetSocketAddress(InetAddress.getLoopbackAddress().getHostAddress(), port);
    }

    public static boolean isLoopback(InetSocketAddress address) {
        return !address.isUnresolved() && address.getAddress().isLoopbackAddress();
    }

    /** Where this machine finds a listener: on loopback, if it listens on every address. */
    public static InetSocketAddress reachable(InetSocketAddress listener, int port) {
        return listener.getAddress().isAnyLocalAddress()
                ? loopback(port)
                : InetSocketAddress.createUnresolved(listener.getHostString(), port);
    }

    /** What {@link #parse} reads. */
    public static String format(InetSocketAddress address) {
        String host = address.getHostString();
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + address.getPort();
    }
}
