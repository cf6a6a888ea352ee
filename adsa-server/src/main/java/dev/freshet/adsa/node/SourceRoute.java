package dev.freshet.adsa.node;

import static dev.freshet.records.Messages.quote;
import static dev.freshet.records.Messages.suggestion;

import dev.freshet.adsa.deploy.Deployment;
import dev.freshet.adsa.ingest.IngestSecurity;
import dev.freshet.connectors.post.IdempotentPoster;
import dev.freshet.formats.ReadSettings;
import dev.freshet.pipeline.sections.SourceSettings;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.net.Secret;
import dev.freshet.transport.http.HttpRefusal;
import dev.freshet.transport.http.HttpReply;
import dev.freshet.transport.http.HttpRoute;
import dev.freshet.transport.http.RouteRequest;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;

/** {@code POST /sources/NAME}. A body goes in by the senders' port, under the token that came with it. */
final class SourceRoute implements HttpRoute.Handler {
    private static final int MAX_BODY_BYTES = 16 << 20;
    private static final int MAX_KEY_CHARS = 255;
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(5);

    /** The body of a reply. */
    record Answer(String state, boolean duplicate, long rows, long rejected, List<String> notices) {}

    private final StagingArea staging;
    private final Map<String, IdempotentPoster> posters = new LinkedHashMap<>();

    /** Posts hold it for reading. Two posters of one source would use the same senders' names, so a new plan waits. */
    private final ReadWriteLock planInUse = new ReentrantReadWriteLock();

    private @Nullable Deployment postersPlan;
    private List<IngestSecurity.Token> tokens = List.of();

    private SourceRoute(StagingArea staging) {
        this.staging = staging;
    }

    static HttpRoute of(StagingArea staging) {
        return HttpRoute.post("/sources/*", MAX_BODY_BYTES, new SourceRoute(staging))
                .openTo(HttpRoute.Access.SENDERS);
    }

    @Override
    public HttpReply answer(RouteRequest request) throws HttpRefusal, InterruptedException {
        takeUpPlan();
        planInUse.readLock().lockInterruptibly();
        try {
            return post(request, Objects.requireNonNull(postersPlan));
        } finally {
            planInUse.readLock().unlock();
        }
    }

    @SuppressWarnings("ReferenceEquality") // Each swap brings a new deployment, and comparing whole plans is slow.
    private synchronized void takeUpPlan() throws InterruptedException {
        Deployment current = staging.deployment();
        if (current == postersPlan) {
            return;
        }
        planInUse.writeLock().lockInterruptibly();
        try {
            posters.clear();
            for (SourceSettings source : current.pipeline().sources()) {
                String name = source.spec().name();
                posters.put(
                        name,
                        new IdempotentPoster(
                                ReadSettings.of(
                                        source.spec(),
                                        source.format(),
                                        current.pipeline().zone()),
                                current.folder().path().resolve("posts").resolve(name)));
            }
            tokens = current.ingestSecurity().tokens();
            postersPlan = current;
        } finally {
            planInUse.writeLock().unlock();
        }
    }

    private HttpReply post(RouteRequest request, Deployment deployment) throws HttpRefusal, InterruptedException {
        String source = request.name();
        Optional<Secret> token = admit(request);
        IdempotentPoster poster = posters.get(source);
        if (poster == null) {
            throw new HttpRefusal(404, "no source " + quote(source) + suggestion(source, posters.keySet()));
        }
        Optional<String> key = request.header("Idempotency-Key");
        if (key.filter(text -> text.isEmpty() || text.length() > MAX_KEY_CHARS).isPresent()) {
            throw new HttpRefusal(400, "an Idempotency-Key has 1 to " + MAX_KEY_CHARS + " characters");
        }
        Optional<String> hold = staging.holdReason(source);
        if (hold.isPresent()) {
            throw new HttpRefusal(503, hold.get() + "; nothing was taken, so try again");
        }
        String origin = "POST" + key.map(text -> " (" + text + ")").orElse("") + " body" + extension(request);
        try {
            return reply(poster.post(
                    deployment.localEndpoint(staging.localAddress(), token),
                    key,
                    origin,
                    request.body(),
                    patience(request)));
        } catch (FreshetException e) {
            throw new HttpRefusal(
                    e.fault() == Fault.INPUT ? 400 : e.fault() == Fault.ENVIRONMENT ? 503 : 500, e.getMessage());
        }
    }

    /** The token that may write the source; none where the pipeline has none. */
    private Optional<Secret> admit(RouteRequest request) throws HttpRefusal {
        List<IngestSecurity.Token> shown =
                tokens.stream().filter(token -> request.bears(token.secret())).toList();
        if (tokens.isEmpty()) {
            return Optional.empty();
        } else if (shown.isEmpty()) {
            throw new HttpRefusal(401, "send a sender's token as Authorization: Bearer TOKEN");
        } else if (shown.stream().noneMatch(token -> token.sources().contains(request.name()))) {
            throw new HttpRefusal(
                    403,
                    "this token may not write " + quote(request.name()) + "; check the name, and the token's sources");
        }
        return Optional.of(shown.get(0).secret());
    }

    private static HttpReply reply(IdempotentPoster.Outcome outcome) throws HttpRefusal {
        if (outcome.state() == IdempotentPoster.State.CONFLICT) {
            throw new HttpRefusal(409, "this Idempotency-Key came with another body before; give each body its own");
        }
        return HttpReply.json(
                outcome.state() == IdempotentPoster.State.LOADED ? 200 : 202,
                new Answer(
                        outcome.state().name().toLowerCase(Locale.ROOT),
                        outcome.duplicate(),
                        outcome.rows(),
                        outcome.rejected(),
                        outcome.notices()));
    }

    private static Duration patience(RouteRequest request) throws HttpRefusal {
        return switch (request.parameter("wait").orElse("loaded")) {
            case "loaded" -> LONGEST_WAIT;
            case "staged" -> Duration.ZERO;
            default -> throw new HttpRefusal(400, "wait is loaded or staged");
        };
    }

    /** Under any other type, such as the one that curl makes up, the body shows its own syntax. */
    private static String extension(RouteRequest request) {
        String type = request.header("Content-Type").orElse("").toLowerCase(Locale.ROOT);
        if (type.contains("parquet")) {
            return ".parquet";
        }
        return type.contains("json")
                ? ".jsonl"
                : type.contains("csv") ? ".csv" : type.contains("tab-separated") ? ".tsv" : "";
    }
}
