package dev.freshet.transport.http;

import dev.freshet.records.net.Addresses;
import dev.freshet.records.net.Secret;
import dev.freshet.transport.http.HttpRoute.Access;
import io.netty.handler.codec.http.HttpHeaders;
import java.net.InetSocketAddress;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps strangers out of a server, and also pages in a browser that would use the user's machine to reach it. */
final class HttpAdmission {
    private static final Pattern HOST = Pattern.compile("(\\[[0-9a-fA-F:.]+]|[\\w.-]+)(?::\\d{1,5})?");
    private static final Pattern LOOPBACK =
            Pattern.compile("(?i)localhost|127(?:\\.\\d{1,3}){3}|\\[(?:::1|(?:0:){7}1)]");
    private static final String BEARER = "Bearer ";

    private HttpAdmission() {}

    static void check(WebServer.Settings server, Access access, HttpHeaders headers) throws HttpRefusal {
        checkOrigin(access, headers);
        checkHost(server.address(), headers);
        checkToken(server, access, headers);
    }

    static boolean bears(HttpHeaders headers, Secret token) {
        String authorization = headers.get("Authorization", "");
        return authorization.regionMatches(true, 0, BEARER, 0, BEARER.length())
                && token.matches(authorization.substring(BEARER.length()).strip());
    }

    /** A browser names the page that loads a script as a module, even if both come from this server. */
    private static void checkOrigin(Access access, HttpHeaders headers) throws HttpRefusal {
        String origin = headers.get("Origin");
        if (origin != null && !(access == Access.PUBLIC && origin.endsWith("://" + headers.get("Host")))) {
            throw new HttpRefusal(403, "web pages may not call Freshet");
        }
    }

    /** A page can point its own host name at loopback, and the browser then takes this server for the page's own. */
    private static void checkHost(InetSocketAddress listener, HttpHeaders headers) throws HttpRefusal {
        Matcher host = HOST.matcher(headers.get("Host", ""));
        if (!host.matches()) {
            throw new HttpRefusal(400, "the request has no valid Host header");
        }
        String name = host.group(1);
        boolean isOwnName = LOOPBACK.matcher(name).matches() || name.equalsIgnoreCase(listener.getHostString());
        if (Addresses.isLoopback(listener) && !isOwnName) {
            throw new HttpRefusal(403, "this port answers only as localhost or " + listener.getHostString());
        }
    }

    private static void checkToken(WebServer.Settings server, Access access, HttpHeaders headers) throws HttpRefusal {
        if (access == Access.PUBLIC
                || (access == Access.SENDERS
                        && server.senderTokens().stream().anyMatch(token -> bears(headers, token)))) {
            return;
        }
        Secret token = server.token();
        if (token != null && !bears(headers, token)) {
            throw new HttpRefusal(401, "send the pipeline's security.token as Authorization: Bearer TOKEN");
        } else if (token == null && access == Access.OWNER) {
            throw new HttpRefusal(
                    403, "this needs a token: run the command on the service's data folder, or set security.token");
        }
    }
}
