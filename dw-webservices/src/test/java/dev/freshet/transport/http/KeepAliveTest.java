package dev.freshet.transport.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.records.Resources;
import dev.freshet.records.net.Addresses;
import dev.freshet.records.net.Secret;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class KeepAliveTest {
    private static final String HEADERS = "Host: localhost\r\nAuthorization: Bearer sesame\r\n";
    private static final Duration LONG = Duration.ofMinutes(5);
    private static final int BUDGET_BYTES = 200_000;

    private final Resources resources = new Resources();
    private final CountDownLatch held = new CountDownLatch(1);
    private final CountDownLatch release = new CountDownLatch(1);
    private final CompletableFuture<IOException> endlessFailure = new CompletableFuture<>();
    private final List<HttpRoute> routes = List.of(
            HttpRoute.post("/echo", BUDGET_BYTES, request -> new HttpReply(200, "text/plain", request.body())),
            HttpRoute.post("/hold", BUDGET_BYTES, request -> {
                held.countDown();
                release.await();
                return HttpReply.json("held");
            }),
            HttpRoute.get("/page", request -> HttpReply.json("page")),
            HttpRoute.get(
                    "/long", request -> HttpReply.streamed(200, "text/plain", out -> out.write(new byte[70_000]))),
            HttpRoute.get(
                    "/broken",
                    request -> HttpReply.streamed(200, "text/plain", out -> {
                        out.write(new byte[70_000]);
                        throw new IOException("the disk has failed");
                    })),
            HttpRoute.get(
                    "/endless",
                    request -> HttpReply.streamed(200, "text/plain", out -> {
                        try {
                            while (true) {
                                out.write(new byte[1_000]);
                            }
                        } catch (IOException e) {
                            endlessFailure.complete(e);
                            throw e;
                        }
                    })));
    private WebServer server = start(LONG, LONG);

    @AfterEach
    void stop() {
        resources.close();
    }

    @Test
    void oneConnectionServesManyPostsAndEachGivesItsMemoryBack() throws IOException {
        Socket socket = open("");
        for (int i = 0; i < 10; i++) {
            String body = String.valueOf(i).repeat(150_000);
            write(socket, post("/echo", body));
            assertThat(nextReply(socket)).contains("Connection: keep-alive").endsWith("\r\n\r\n" + body);
        }
    }

    @Test
    void requestsThatAreSentAheadAreAnsweredInOrder() throws IOException, InterruptedException {
        Socket socket = open(post("/hold", "a") + "HEAD /page HTTP/1.1\r\n" + HEADERS + "\r\n" + post("/echo", "last"));
        held.await();
        release.countDown();

        assertThat(nextReply(socket)).endsWith("\"held\"");
        assertThat(nextHead(socket)).contains("Content-Length: 6");
        assertThat(nextReply(socket)).startsWith("HTTP/1.1 200").endsWith("last");
    }

    @Test
    void eachRequestNeedsTheTokenAndNothingIsServedAfterARefusal() throws IOException {
        Socket socket = open(
                post("/echo", "first") + post("/echo", "second").replace("sesame", "guess") + post("/echo", "third"));

        assertThat(nextReply(socket)).endsWith("first");
        assertThat(rest(socket))
                .startsWith("HTTP/1.1 401")
                .contains("Connection: close")
                .doesNotContain("third");
    }

    @Test
    void anIdleConnectionIsClosed() throws IOException {
        server = start(LONG, Duration.ofMillis(100));

        assertThat(rest(open(post("/echo", "only"))))
                .contains("Connection: keep-alive")
                .endsWith("only");
    }

    @Test
    void aBodyThatTakesTooLongIsCutOff() throws IOException {
        server = start(Duration.ofMillis(100), LONG);

        assertThat(rest(open(post("/echo", "whole").replace("whole", "wh")))).isEmpty();
    }

    @Test
    void aCrowdedServerKeepsNoConnectionIdle() throws IOException {
        for (int i = 0; i < 4; i++) {
            assertThat(nextReply(open(post("/echo", "a")))).contains("Connection: keep-alive");
        }
        assertThat(rest(open(post("/echo", "a")))).contains("Connection: close");
    }

    @Test
    void aBodyWaitsAWhileForMemoryAndIsThenRefused() throws IOException, InterruptedException {
        open(post("/hold", "x".repeat(BUDGET_BYTES)));
        held.await();
        assertThat(rest(open(post("/echo", "refused")))).startsWith("HTTP/1.1 503");

        Socket waiting = open(post("/echo", "served"));
        assertThat(nextReply(open(get("/page")))).endsWith("\"page\"");
        release.countDown();
        assertThat(nextReply(waiting)).endsWith("served");
    }

    @Test
    void aLongReplyGoesInChunksAndOnlyAWholeOneEndsWithTheLastChunk() throws IOException {
        String chunk = "\r\n\r\n11170\r\n" + "\0".repeat(70_000) + "\r\n";

        assertThat(rest(open(get("/long") + get("/broken"))))
                .contains(chunk + "0\r\n\r\nHTTP/1.1 200")
                .endsWith(chunk);
        assertThat(rest(open(get("/long").replace("1.1", "1.0")))).endsWith("\r\n\r\n" + "\0".repeat(70_000));
    }

    @Test
    void aWriterLearnsThatItsClientHasLeft() throws IOException {
        Socket socket = open(get("/endless"));
        assertThat(nextHead(socket)).contains("chunked");
        socket.close();

        assertThat(endlessFailure).succeedsWithin(Duration.ofSeconds(30));
    }

    private WebServer start(Duration bodyTime, Duration idleTime) {
        return resources.add(WebServer.start(
                new WebServer.Settings(Addresses.loopback(0), null, new Secret("sesame"), List.of()),
                new ServerLimits(8, 2, BUDGET_BYTES, LONG, LONG, bodyTime, idleTime),
                routes));
    }

    private Socket open(String requests) throws IOException {
        Socket socket = resources.add(
                new Socket(InetAddress.getLoopbackAddress(), server.address().getPort()));
        socket.setSoTimeout(30_000);
        write(socket, requests);
        return socket;
    }

    private static String get(String path) {
        return "GET " + path + " HTTP/1.1\r\n" + HEADERS + "\r\n";
    }

    private static String post(String path, String body) {
        return "POST " + path + " HTTP/1.1\r\n" + HEADERS + "Content-Length: " + body.length() + "\r\n\r\n" + body;
    }

    private static void write(Socket socket, String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(ISO_8859_1));
    }

    private static String nextHead(Socket socket) throws IOException {
        InputStream in = socket.getInputStream();
        StringBuilder head = new StringBuilder();
        while (head.indexOf("\r\n\r\n") < 0) {
            int next = in.read();
            assertThat(next).as("the byte after %s", head).isNotNegative();
            head.append((char) next);
        }
        return head.toString();
    }

    private static String nextReply(Socket socket) throws IOException {
        String head = nextHead(socket);
        Matcher length = Pattern.compile("Content-Length: (\\d+)").matcher(head);
        assertThat(length.find()).as(head).isTrue();
        return head + new String(socket.getInputStream().readNBytes(Integer.parseInt(length.group(1))), ISO_8859_1);
    }

    private static String rest(Socket socket) throws IOException {
        return new String(socket.getInputStream().readAllBytes(), ISO_8859_1);
    }
}
