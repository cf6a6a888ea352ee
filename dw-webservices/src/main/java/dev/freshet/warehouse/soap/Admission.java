package dev.freshet.warehouse.soap;

import com.sun.net.httpserver.Headers;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.net.Addresses;
import dev.freshet.records.net.Secret;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Keeps out strangers, and pages in a browser that would use the user's machine to reach the services. */
final class Admission {
    private static final Pattern HOST = Pattern.compile("(\\[[0-9a-fA-F:.]+]|[\\w.-]+)(?::\\d{1,5})?");
    private static final Pattern LOOPBACK =
            Pattern.compile("(?i)localhost|127(?:\\.\\d{1,3}){3}|\\[(?:::1|(?:0:){7}1)]");
    private static final Pattern TOKEN = Pattern.compile("(?! )[ -~]+(?<! )");
    private static final String BEARER = "Bearer ";

    private final ServiceSettings settings;

    Admission(ServiceSettings settings) {
        this.settings = settings;
        requireSendable(settings.token());
    }

    /** The JDK refuses any other header in words that show it. */
    static @Nullable Secret requireSendable(@Nullable Secret token) {
        if (token != null && !TOKEN.matcher(token.reveal()).matches()) {
            throw new FreshetException(
                    Fault.USAGE, "the table services' token must be printable ASCII, with no space at either end");
        }
        return token;
    }

    /** Returns the origin under which the caller knows the services, such as {@code http://localhost:7421}. */
    String admit(Headers request) throws Refusal {
        // The services serve no pages, so whatever page a browser speaks for is from elsewhere.
        if (request.containsKey("Origin")) {
            throw new Refusal(403, "web pages may not call the table services");
        }
        Matcher host = HOST.matcher(Objects.toString(request.getFirst("Host"), ""));
        if (!host.matches()) {
            throw new Refusal(400, "the request has no valid Host header");
        } else if (Addresses.isLoopback(settings.address()) && !isOwnName(host.group(1))) {
            // A page can point its own name at loopback, and is then no longer from elsewhere to the browser.
            throw new Refusal(
                    403,
                    "these services answer only as localhost or "
                            + settings.address().getHostString());
        }
        requireToken(Objects.toString(request.getFirst("Authorization"), ""));
        return (settings.tls() == null ? "http://" : "https://") + host.group();
    }

    /** A form in a page can send neither of the types that SOAP uses. */
    static void requireSoap(Headers request) throws Refusal {
        String type = Objects.toString(request.getFirst("Content-Type"), "")
                .split(";", 2)[0]
                .strip();
        if (!type.equalsIgnoreCase("text/xml") && !type.equalsIgnoreCase("multipart/related")) {
            throw new Refusal(415, "send SOAP 1.1, with Content-Type: text/xml or as MTOM");
        }
    }

    private boolean isOwnName(String host) {
        return LOOPBACK.matcher(host).matches()
                || host.equalsIgnoreCase(settings.address().getHostString());
    }

    private void requireToken(String authorization) throws Refusal {
        Secret token = settings.token();
        boolean bearer = authorization.regionMatches(true, 0, BEARER, 0, BEARER.length());
        if (token != null
                && !(bearer
                        && token.matches(
                                authorization.substring(BEARER.length()).strip()))) {
            throw new Refusal(401, "send the services' token as Authorization: Bearer TOKEN");
        }
    }
}
