package dev.freshet.transport.http;

import com.fasterxml.jackson.core.JacksonException;
import dev.freshet.records.net.Secret;
import io.netty.handler.codec.http.HttpRequest;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A request that was admitted to a route. A handler gets it with its whole body. */
public final class RouteRequest {
    private final HttpRoute route;
    private final String path;
    private final Map<String, List<String>> parameters;
    private final HttpRequest head;
    private final RequestBody content;

    RouteRequest(
            HttpRoute route, String path, Map<String, List<String>> parameters, HttpRequest head, RequestBody content) {
        this.route = route;
        this.path = path;
        this.parameters = parameters;
        this.head = head;
        this.content = content;
    }

    /** The decoded path. */
    public String path() {
        return path;
    }

    /** The decoded part of the path for which the route has a star; empty if it has none. */
    public String name() {
        return route.nameIn(path);
    }

    public Set<String> parameterNames() {
        return parameters.keySet();
    }

    public Optional<String> parameter(String parameter) {
        return parameters.getOrDefault(parameter, List.of()).stream().findFirst();
    }

    public Optional<String> header(String header) {
        return Optional.ofNullable(head.headers().get(header));
    }

    public boolean bears(Secret token) {
        return HttpAdmission.bears(head.headers(), token);
    }

    public byte[] body() {
        return content.toBytes();
    }

    /** Reads the body without copying it. */
    public InputStream openBody() {
        return content.open();
    }

    /** The body as a record, by the rules of {@link JsonBodies}. */
    public <T> T json(Class<T> type) throws HttpRefusal, IOException {
        try {
            return Optional.ofNullable(JsonBodies.read(body(), type))
                    .orElseThrow(() -> new HttpRefusal(400, "the body is JSON's null"));
        } catch (JacksonException e) {
            throw new HttpRefusal(400, "the body is not the JSON that this route takes");
        }
    }

    HttpRoute route() {
        return route;
    }

    HttpRequest head() {
        return head;
    }

    RequestBody content() {
        return content;
    }
}
