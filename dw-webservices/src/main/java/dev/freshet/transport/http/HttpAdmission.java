package dev.freshet.transport.http;

import dev.freshet.records.net.Addresses;
import dev.freshet.records.net.Secret;
import java.net.InetSocketAddress;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Keeps strangers out of an HTTP listener, and pages in a browser that would use the user's machine to reach it.
 *
 * @param token what every request must show as its bearer token; null to ask for none
 */
public record HttpAdmission(
        InetSocketAddress listener, @Nullable Secret token) {
    /** A request's headers, whichever server has read them. */
    @FunctionalInterface
    public interface Headers {
        @Nullable
        String first(String name);
    }

    private static final Pattern HOST = Pattern.compile("(\\[[0-9a-fA-F:.]+]|[\\w.-]+)(?::\\d{1,5})?");
    private static final Pattern LOOPBACK =
            Pattern.compile("(?i)localhost|127(?:\\.\\d{1,3}){3}|\\[(?:::1|(?:0:){7}1)]");
    private static final String BEARER = "Bearer ";

    /** Returns the name under which the caller knows the listener, such as {@code localhost:7421}. */
    public String admit(Headers request) throws HttpRefusal {
        // No page of Freshet's makes requests, so whatever page a browser speaks for is from elsewhere.
        if (request.first("Origin") != null) {
            throw new HttpRefusal(403, "web pages may not call Freshet");
        }
        Matcher host = HOST.matcher(Objects.toString(request.first("Host"), ""));
        if (!host.matches()) {
            throw new HttpRefusal(400, "the request has no valid Host header");
        } else if (Addresses.isLoopback(listener) && !isOwnName(host.group(1))) {
            // A page can point its own name at loopback, and is then no longer from elsewhere to the browser.
            throw new HttpRefusal(403, "this port answers only as localhost or " + listener.getHostString());
        } else if (token != null && !bears(request, token)) {
            throw new HttpRefusal(401, "send the pipeline's security.token as Authorization: Bearer TOKEN");
        }
        return host.group();
    }

    public static boolean bears(Headers request, Secret token) {
        String authorization = Objects.toString(request.first("Authorization"), "");
        return authorization.regionMatches(true, 0, BEARER, 0, BEARER.length())
                && token.matches(authorization.substring(BEARER.length()).strip());
    }

    private boolean isOwnName(String host) {
        return LOOPBACK.matcher(host).matches() || host.equalsIgnoreCase(listener.getHostString());
    }
}
