package dev.freshet.adsa.alerts;

import dev.freshet.records.net.Secret;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.channels.UnresolvedAddressException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Posts to one URL. Its reasons are its own words, since others' may quote the URL. It follows no redirect. */
final class WebhookClient {
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(PATIENCE)
            .build();
    private final HttpRequest.Builder template;

    WebhookClient(Secret url, Map<String, Secret> headers) {
        template = HttpRequest.newBuilder(URI.create(url.reveal())).header("Content-Type", "application/json");
        headers.forEach((name, value) -> template.header(name, value.reveal()));
    }

    /** Returns why the alert was not taken, if it was not. */
    Optional<String> post(AlertNotice notice) throws InterruptedException {
        HttpRequest request = template.copy()
                .header("Idempotency-Key", notice.id())
                .POST(HttpRequest.BodyPublishers.ofString(notice.body()))
                .build();
        // A request's own timeout would not cover a reply whose body never ends.
        Future<HttpResponse<Void>> reply = http.sendAsync(request, HttpResponse.BodyHandlers.discarding());
        try {
            int status = reply.get(PATIENCE.toMillis(), TimeUnit.MILLISECONDS).statusCode();
            return status / 100 == 2 ? Optional.empty() : Optional.of("the webhook answers with status " + status);
        } catch (TimeoutException e) {
            return Optional.of("the webhook gives no answer in " + PATIENCE.toSeconds() + " s");
        } catch (ExecutionException e) {
            return Optional.of(reason(e));
        } finally {
            reply.cancel(true);
        }
    }

    private static String reason(Throwable failure) {
        if (isCausedBy(failure, UnresolvedAddressException.class)) {
            return "the webhook's host is unknown";
        } else if (isCausedBy(failure, SSLException.class)) {
            return "TLS with the webhook fails; is its certificate one that Java trusts?";
        }
        return isCausedBy(failure, ConnectException.class)
                ? "cannot connect to the webhook"
                : "the connection to the webhook broke";
    }

    private static boolean isCausedBy(@Nullable Throwable failure, Class<? extends Throwable> kind) {
        return failure != null && (kind.isInstance(failure) || isCausedBy(failure.getCause(), kind));
    }
}
