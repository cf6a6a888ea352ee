package dev.freshet.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import dev.freshet.records.net.Addresses;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A webhook on loopback that notes every request, and answers with a status of the test's choice. */
final class WebhookServer implements AutoCloseable {
    record Post(int status, String key, String authorization, JsonNode body) {}

    final List<Post> posts = new CopyOnWriteArrayList<>();
    volatile int status = 204;

    private final HttpServer server = HttpServer.create(Addresses.loopback(0), 0);

    WebhookServer() throws IOException {
        ObjectMapper json = new ObjectMapper();
        server.createContext("/", exchange -> {
            try (exchange) {
                var headers = exchange.getRequestHeaders();
                Post post = new Post(
                        status,
                        String.valueOf(headers.getFirst("Idempotency-Key")),
                        String.valueOf(headers.getFirst("Authorization")),
                        json.readTree(exchange.getRequestBody()));
                posts.add(post);
                exchange.sendResponseHeaders(post.status(), -1);
            }
        });
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/secret-path";
    }

    /** A field of each alert that was taken, by its JSON pointer. */
    List<String> taken(String pointer) {
        return posts.stream()
                .filter(post -> post.status() == 204)
                .map(post -> post.body().at(pointer).asText())
                .toList();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
