package dev.freshet.adsa.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.adsa.watch.StatusReport;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import dev.freshet.records.net.Secret;
import dev.freshet.transport.http.JsonBodies;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Optional;
import javax.net.ssl.SSLContext;

/** Calls the routes of a running service. What the service refuses comes back as a {@link FreshetException}. */
public final class ServiceClient {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final URI address;
    private final Optional<Secret> token;
    private final HttpClient http;

    public ServiceClient(URI address, Optional<SSLContext> tls, Optional<Secret> token) {
        this.address = address;
        this.token = token;
        HttpClient.Builder builder = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .proxy(HttpClient.Builder.NO_PROXY)
                .connectTimeout(PATIENCE);
        tls.ifPresent(builder::sslContext);
        http = builder.build();
    }

    /** The service that runs on a data folder, if one does. */
    public static Optional<ServiceClient> on(DataFolder folder) {
        return folder.announced(DataFolder.Role.API)
                .map(address ->
                        new ServiceClient(URI.create(address), Optional.empty(), folder.confided(DataFolder.Role.API)));
    }

    /** Makes text safe as a part of a path or as a parameter's value. */
    public static String escape(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    public StatusReport report() throws InterruptedException {
        StatusReport report = get("/api/status", StatusReport.class);
        if (report.version() != StatusReport.VERSION) {
            throw new FreshetException(
                    Fault.ENVIRONMENT,
                    "the service at " + address + " is another release of Freshet; use that one's command");
        }
        return report;
    }

    /** The reply as a record, or as a {@code JsonNode}. */
    public <T> T get(String pathAndQuery, Class<T> reply) throws InterruptedException {
        return call(request(pathAndQuery).timeout(PATIENCE), reply);
    }

    /** Sends a record as JSON, and waits for as long as the service works on it. */
    public <T> T post(String pathAndQuery, Object body, Class<T> reply) throws InterruptedException {
        return call(
                request(pathAndQuery)
                        .header("Content-Type", "application/json")
                        .POST(HttpRequest.BodyPublishers.ofByteArray(JsonBodies.write(body))),
                reply);
    }

    private HttpRequest.Builder request(String pathAndQuery) {
        HttpRequest.Builder request = HttpRequest.newBuilder(address.resolve(pathAndQuery));
        token.ifPresent(secret -> request.header("Authorization", "Bearer " + secret.reveal()));
        return request;
    }

    private <T> T call(HttpRequest.Builder request, Class<T> type) throws InterruptedException {
        HttpResponse<byte[]> reply;
        try {
            reply = http.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
        } catch (IOException e) {
            String reason = e instanceof ConnectException ? "nothing listens there" : Messages.reason(e);
            throw new FreshetException(
                    Fault.ENVIRONMENT, "no answer from the service at " + address + ": " + reason, e);
        }
        if (reply.statusCode() / 100 != 2) {
            throw refusal(reply);
        }
        try {
            return JsonBodies.read(reply.body(), type);
        } catch (IOException e) {
            throw new FreshetException(Fault.ENVIRONMENT, address + " does not answer as this Freshet would", e);
        }
    }

    private FreshetException refusal(HttpResponse<byte[]> reply) {
        boolean explained =
                reply.headers().firstValue("Content-Type").orElse("").startsWith("text/plain");
        String reason = reply.statusCode() == 401
                ? "the service at " + address + " wants its token; set FRESHET_TOKEN"
                : explained
                        ? new String(reply.body(), UTF_8).strip()
                        : address + " answers with status " + reply.statusCode() + "; is it Freshet's --http port?";
        return new FreshetException(reply.statusCode() == 400 ? Fault.USAGE : Fault.ENVIRONMENT, reason);
    }
}
