package dev.freshet.transport.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.records.FreshetException;
import dev.freshet.records.Resources;
import dev.freshet.records.net.Addresses;
import dev.freshet.records.net.Secret;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RouteTableTest {
    record Order(String itemName) {}

    private static final String OWNER = "Authorization: Bearer owner\r\n";
    private static final String SENDER = "Authorization: Bearer sender\r\n";

    private final Resources resources = new Resources();
    private final CountDownLatch release = new CountDownLatch(1);
    private final List<HttpRoute> routes = List.of(
            HttpRoute.get(
                    "/echo/*",
                    request -> HttpReply.json(
                            List.of(request.name(), request.parameter("x").orElse("")))),
            HttpRoute.post("/order", 32, request -> HttpReply.json(request.json(Order.class))),
            HttpRoute.post("/rows", 32, request -> HttpReply.json(request.body().length))
                    .openTo(HttpRoute.Access.SENDERS),
            HttpRoute.get("/wrong", request -> {
                throw new FreshetException(FreshetException.Fault.USAGE, "no such step");
            }),
            HttpRoute.get("/slow", request -> {
                release.await();
                return HttpReply.json("at last");
            }));
    private WebServer server = start(new Secret("owner"));

    @AfterEach
    void stop() {
        resources.close();
    }

    @Test
    void aHandlerGetsTheNameTheParametersAndTheBody() throws IOException {
        assertThat(send("GET /echo/a%20b?x=%C3%A9", OWNER, "")).endsWith("[\"a b\",\"é\"]");
        assertThat(send("POST /order", OWNER, "{\"item_name\":\"tea\"}")).endsWith("{\"item_name\":\"tea\"}");
        assertThat(send("POST /order", OWNER, "{")).startsWith("HTTP/1.1 400");
        assertThat(send("GET /echo/%zz", OWNER, "")).startsWith("HTTP/1.1 400");
        assertThat(send("GET /order", OWNER, "")).startsWith("HTTP/1.1 405").contains("Allow: POST");
        assertThat(send("GET /wrong", OWNER, "")).startsWith("HTTP/1.1 400").endsWith("no such step\n");
    }

    @Test
    void whatChangesThingsNeedsAToken() throws IOException {
        assertThat(send("POST /order", "", "{}")).startsWith("HTTP/1.1 401");
        assertThat(send("POST /order", SENDER, "{}")).startsWith("HTTP/1.1 401");
        assertThat(send("POST /order", OWNER + "Origin: null\r\n", "{}")).startsWith("HTTP/1.1 403");
        assertThat(send("POST /rows", "", "{}")).startsWith("HTTP/1.1 401");
        assertThat(send("POST /rows", SENDER, "{}")).startsWith("HTTP/1.1 200");
        server = start(null);
        assertThat(send("POST /order", "", "{}")).startsWith("HTTP/1.1 403");
    }

    @Test
    void aBodyIsBoundedHoweverItIsSent() throws IOException {
        assertThat(send("POST /rows", OWNER, "x".repeat(32))).endsWith("32");
        assertThat(send("POST /rows", OWNER, "x".repeat(3_000_000))).startsWith("HTTP/1.1 413");
        String head =
                "POST /rows HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nTransfer-Encoding: chunked\r\n" + OWNER;
        String chunk = "10\r\n" + "x".repeat(16) + "\r\n";
        assertThat(reply(open(head + "Expect: 100-continue\r\n\r\n" + chunk.repeat(2) + "0\r\n\r\n")))
                .startsWith("HTTP/1.1 100")
                .endsWith("32");
        assertThat(reply(open(head + "\r\n" + chunk.repeat(3)))).startsWith("HTTP/1.1 413");
    }

    @Test
    void aHandlerThatBlocksHoldsUpNoOtherRoute() throws IOException {
        Socket slow = open("GET /slow HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n" + OWNER + "\r\n");
        assertThat(send("GET /echo/a", OWNER, "")).startsWith("HTTP/1.1 200");
        release.countDown();
        assertThat(reply(slow)).endsWith("\"at last\"");
    }

    private WebServer start(@Nullable Secret token) {
        var settings = new WebServer.Settings(Addresses.loopback(0), null, token, List.of(new Secret("sender")));
        return resources.add(WebServer.start(settings, routes));
    }

    private String send(String line, String headers, String body) throws IOException {
        return reply(open(line + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nContent-Length: " + body.length()
                + "\r\n" + headers + "\r\n" + body));
    }

    private Socket open(String request) throws IOException {
        Socket socket = resources.add(
                new Socket(InetAddress.getLoopbackAddress(), server.address().getPort()));
        socket.setSoTimeout(30_000);
        socket.getOutputStream().write(request.getBytes(UTF_8));
        return socket;
    }

    private static String reply(Socket socket) throws IOException {
        return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
}
