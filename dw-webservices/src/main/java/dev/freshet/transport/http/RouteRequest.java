package dev.freshet.transport.http;

import com.fasterxml.jackson.core.JacksonException;
import dev.freshet.records.net.Secret;
import io.netty.handler.codec.http.HttpHeaders;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A request that was let in, with its whole body. */
public final class RouteRequest {
    private final String name;
    private final Map<String, List<String>> parameters;
    private final HttpHeaders headers;
    private final byte[] body;

    RouteRequest(String name, Map<String, List<String>> parameters, HttpHeaders headers, byte[] body) {
        this.name = name;
        this.parameters = parameters;
        this.headers = headers;
        this.body = body;
    }

    /** The decoded part of the path for which the route has a star; empty if it has none. */
    public String name() {
        return name;
    }

    public Optional<String> parameter(String parameter) {
        return parameters.getOrDefault(parameter, List.of()).stream().findFirst();
    }

    public Optional<String> header(String header) {
        return Optional.ofNullable(headers.get(header));
    }

    public boolean bears(Secret token) {
        return HttpAdmission.bears(headers::get, token);
    }

    public byte[] body() {
        return body;
    }

    /** The body as a record, by the rules of {@link JsonBodies}. */
    public <T> T json(Class<T> type) throws HttpRefusal, IOException {
        try {
            return Optional.ofNullable(JsonBodies.read(body, type))
                    .orElseThrow(() -> new HttpRefusal(400, "the body is JSON's null"));
        } catch (JacksonException e) {
            throw new HttpRefusal(400, "the body is not the JSON that this route takes");
        }
    }
}
