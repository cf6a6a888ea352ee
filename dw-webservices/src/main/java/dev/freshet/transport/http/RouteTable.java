package dev.freshet.transport.http;

import io.netty.handler.codec.http.HttpHeaders;
import java.util.List;
import java.util.stream.Collectors;

/** Says which requests are let in, and which route takes each. */
record RouteTable(WebServer.Settings settings, List<HttpRoute> all) {
    HttpRoute admit(String method, String path, HttpHeaders headers) throws HttpRefusal {
        String wanted = method.equals("HEAD") ? "GET" : method;
        for (HttpRoute route : all) {
            if (route.serves(path) && route.method().equals(wanted)) {
                admit(route.access(), headers);
                return route;
            }
        }
        admit(HttpRoute.Access.READERS, headers);
        String allowed = methodsAt(path);
        throw allowed.isEmpty()
                ? new HttpRefusal(404, "no such page; see /, /health and /metrics")
                : new HttpRefusal(405, "this path takes only " + allowed);
    }

    String methodsAt(String path) {
        return all.stream()
                .filter(route -> route.serves(path))
                .map(route -> route.method().equals("GET") ? "GET, HEAD" : route.method())
                .collect(Collectors.joining(", "));
    }

    /** A browser names the page that loads a script as a module, even if both come from here. */
    private static boolean isFromOwnPage(HttpHeaders headers) {
        return headers.get("Origin", "").endsWith("://" + headers.get("Host"));
    }

    private void admit(HttpRoute.Access access, HttpHeaders headers) throws HttpRefusal {
        boolean needsNoToken = access == HttpRoute.Access.PUBLIC
                || (access == HttpRoute.Access.SENDERS
                        && settings.senderTokens().stream()
                                .anyMatch(token -> HttpAdmission.bears(headers::get, token)));
        new HttpAdmission(settings.address(), needsNoToken ? null : settings.token())
                .admit(name -> access == HttpRoute.Access.PUBLIC && name.equals("Origin") && isFromOwnPage(headers)
                        ? null
                        : headers.get(name));
        if (access == HttpRoute.Access.OWNER && settings.token() == null) {
            throw new HttpRefusal(
                    403, "this needs a token: run the command on the service's data folder, or set security.token");
        }
    }
}
