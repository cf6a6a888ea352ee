package dev.freshet.transport.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.records.Resources;
import dev.freshet.records.net.Addresses;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WebServerTest {
    private static final String HEALTH = "GET /health HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n";

    private WebServer server;

    @BeforeEach
    void start() {
        server = start(Duration.ofMinutes(1));
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void aPageFromElsewhereGetsNowhere() throws IOException {
        assertThat(send(HEALTH.replace("\r\n\r\n", "\r\nOrigin: null\r\n\r\n"))).startsWith("HTTP/1.1 403");
        assertThat(send(HEALTH.replace("localhost", "elsewhere.invalid"))).startsWith("HTTP/1.1 403");
        assertThat(send("GET /health HTTP/1.0\r\n\r\n")).startsWith("HTTP/1.1 400");
        assertThat(get("/")).contains("frame-ancestors 'none'", "nosniff");
    }

    @Test
    void onlyItsOwnPageMayLoadAScript() throws IOException {
        String request =
                "GET / HTTP/1.1\r\nHost: localhost:1\r\nConnection: close\r\nOrigin: http://localhost:%d\r\n\r\n";
        assertThat(send(request.formatted(1))).startsWith("HTTP/1.1 200");
        assertThat(send(request.formatted(2))).startsWith("HTTP/1.1 403");
    }

    @Test
    void whatIsNotServedIsRefusedAtItsHead() throws IOException {
        assertThat(get("/other")).startsWith("HTTP/1.1 404");
        assertThat(send(HEALTH.replace("GET", "POST"))).startsWith("HTTP/1.1 405");
        assertThat(send(HEALTH.replace("GET", "HEAD")))
                .startsWith("HTTP/1.1 200")
                .endsWith("\r\n\r\n");
        assertThat(send(HEALTH.replace("\r\n\r\n", "\r\nContent-Length: 9999999999\r\n\r\n")))
                .startsWith("HTTP/1.1 413");
        assertThat(get("/" + "x".repeat(4_100))).startsWith("HTTP/1.1 414");
        assertThat(send(HEALTH.replace("localhost", "x".repeat(8_200)))).startsWith("HTTP/1.1 431");
    }

    @Test
    void aDamagedRequestIsAnsweredAndHarmsNoOther() throws IOException {
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            StringBuilder request = new StringBuilder(HEALTH);
            request.setCharAt(random.nextInt(request.length()), (char) random.nextInt(256));
            assertThat(send(request + "\r\n\r\n")).as("seed %d", seed).containsPattern("^HTTP/1.1 (200|4\\d\\d) ");
        }
        assertThat(send(HEALTH)).startsWith("HTTP/1.1 200");
    }

    @Test
    void aClientThatNeverFinishesIsCutOff() throws IOException {
        server.close();
        server = start(Duration.ofMillis(300));
        assertThat(send("GET / HT")).isEmpty();
    }

    @Test
    void connectionsPastTheBoundAreClosed() throws IOException {
        try (Resources idle = new Resources()) {
            for (int i = 0; i < ServerLimits.DEFAULT.connections(); i++) {
                idle.add(connect());
            }
            assertThat(send("")).isEmpty();
        }
    }

    @Test
    void aHandlerThatOutlivesItsServerEndsQuietly() throws IOException, InterruptedException {
        List<Throwable> uncaught = new CopyOnWriteArrayList<>();
        CompletableFuture<Thread> handler = new CompletableFuture<>();
        server.close();
        server = start(Duration.ofMinutes(1), request -> {
            Thread.currentThread().setUncaughtExceptionHandler((thread, failure) -> uncaught.add(failure));
            server.close();
            handler.complete(Thread.currentThread());
            return HttpReply.json("too late");
        });

        assertThat(send(HEALTH)).isEmpty();
        handler.join().join();
        assertThat(uncaught).isEmpty();
    }

    private WebServer start(Duration patience) {
        return start(patience, request -> HttpReply.json("fine"));
    }

    private WebServer start(Duration patience, HttpRoute.Handler handler) {
        return WebServer.start(
                new WebServer.Settings(Addresses.loopback(0), null, null, List.of()),
                new ServerLimits(
                        ServerLimits.DEFAULT.connections(), 1, 1, patience, patience, patience, Duration.ofMillis(50)),
                List.of(
                        HttpRoute.get("/health", handler),
                        HttpRoute.get("/", handler).openTo(HttpRoute.Access.PUBLIC)));
    }

    private String get(String path) throws IOException {
        return send(HEALTH.replace("/health", path));
    }

    private String send(String request) throws IOException {
        try (Socket socket = connect()) {
            socket.getOutputStream().write(request.getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    private Socket connect() throws IOException {
        Socket socket =
                new Socket(InetAddress.getLoopbackAddress(), server.address().getPort());
        socket.setSoTimeout(30_000);
        return socket;
    }
}
