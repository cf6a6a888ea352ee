package dev.freshet.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.cli.console.StopSignal;
import dev.freshet.cli.console.Terminal;
import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** A command that serves, within this JVM, which is quicker than a process where nothing is to be killed. */
public final class Serving implements AutoCloseable {
    private final ByteArrayOutputStream output = new ByteArrayOutputStream();
    private final StopSignal stop = new StopSignal();
    private final CompletableFuture<Integer> exitCode;

    public Serving(Object... arguments) {
        Terminal terminal = new Terminal(output, output, Map.of(), false);
        exitCode = CompletableFuture.supplyAsync(
                () -> Freshet.run(terminal, stop, Invocation.words(arguments).toArray(String[]::new)),
                command -> new Thread(command).start());
        await().atMost(Duration.ofMinutes(2))
                .until(() -> exitCode.isDone() || output.toString(UTF_8).contains("ready: "));
        assertThat(exitCode).as(output.toString(UTF_8)).isNotDone();
    }

    /** What the ready line says of "senders", "table services" or "status". */
    public static String address(String output, String listener) {
        return Pattern.compile(listener + " at ([^,\\s]+)")
                .matcher(output.substring(output.indexOf("ready: ")))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }

    /** The status and the body of a reply. */
    public static String get(HttpClient client, String url, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url));
        HttpResponse<String> reply = client.sendAsync(
                        (headers.length == 0 ? request : request.headers(headers)).build(),
                        HttpResponse.BodyHandlers.ofString())
                .join();
        return reply.statusCode() + " " + reply.body();
    }

    static String post(String url, String body) {
        HttpRequest request = HttpRequest.newBuilder(URI.create(url))
                .POST(HttpRequest.BodyPublishers.ofString(body))
                .build();
        HttpResponse<String> reply = HttpClient.newHttpClient()
                .sendAsync(request, HttpResponse.BodyHandlers.ofString())
                .join();
        return reply.statusCode() + " " + reply.body();
    }

    /** Waits for a command that is to fail by itself, and returns its exit code. Such a command is not closed. */
    int exitCode() {
        return exitCode.orTimeout(2, TimeUnit.MINUTES).join();
    }

    String output() {
        return output.toString(UTF_8);
    }

    public String address(String listener) {
        return address(output.toString(UTF_8), listener);
    }

    @Override
    public void close() {
        stop.request();
        assertThat(exitCode.join()).as(output.toString(UTF_8)).isZero();
    }
}
