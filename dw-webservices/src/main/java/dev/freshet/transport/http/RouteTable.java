package dev.freshet.transport.http;

import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Finds the route that takes a request, and checks that the caller may use it. */
record RouteTable(WebServer.Settings settings, List<HttpRoute> all) {
    RouteRequest admit(HttpRequest head, RequestBody body) throws HttpRefusal {
        QueryStringDecoder target = new QueryStringDecoder(head.uri());
        String path;
        Map<String, List<String>> parameters;
        try {
            path = target.path();
            parameters = target.parameters();
        } catch (IllegalArgumentException e) {
            throw new HttpRefusal(400, "the address has a broken percent escape");
        }
        return new RouteRequest(find(head.method().name(), path, head.headers()), path, parameters, head, body);
    }

    private HttpRoute find(String method, String path, HttpHeaders headers) throws HttpRefusal {
        String wanted = method.equals("HEAD") ? "GET" : method;
        for (HttpRoute route : all) {
            if (route.serves(path) && route.method().equals(wanted)) {
                HttpAdmission.check(settings, route.access(), headers);
                return route;
            }
        }
        HttpAdmission.check(settings, HttpRoute.Access.READERS, headers);
        String allowed = all.stream()
                .filter(route -> route.serves(path))
                .map(route -> route.method().equals("GET") ? "GET, HEAD" : route.method())
                .collect(Collectors.joining(", "));
        throw allowed.isEmpty()
                ? new HttpRefusal(404, "no such page; see /, /health and /metrics")
                : HttpRefusal.wrongMethod(allowed, "this path takes only " + allowed);
    }
}
