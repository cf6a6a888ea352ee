package dev.freshet.adsa.node;

import static dev.freshet.records.Messages.quote;
import static dev.freshet.records.Messages.suggestion;

import dev.freshet.adsa.deploy.Deployment;
import dev.freshet.adsa.ingest.IngestSecurity;
import dev.freshet.adsa.runtime.PlanRuntime;
import dev.freshet.connectors.post.IdempotentPoster;
import dev.freshet.formats.ReadSettings;
import dev.freshet.pipeline.sections.SourceSettings;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.net.Addresses;
import dev.freshet.records.net.Secret;
import dev.freshet.transport.http.HttpRefusal;
import dev.freshet.transport.http.HttpReply;
import dev.freshet.transport.http.HttpRoute;
import dev.freshet.transport.http.RouteRequest;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** {@code POST /sources/NAME}. A body goes in by the senders' port, under the token that came with it. */
final class SourceRoute implements HttpRoute.Handler {
    private static final int MAX_BODY_BYTES = 16 << 20;
    private static final int MAX_KEY_CHARS = 255;
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(5);

    /** The body of a reply. */
    record Answer(String state, boolean duplicate, long rows, long rejected, List<String> notices) {}

    private final Deployment deployment;
    private final PlanRuntime staging;
    private final InetSocketAddress senders;
    private final List<IngestSecurity.Token> tokens;
    private final Map<String, IdempotentPoster> posters = new LinkedHashMap<>();

    private SourceRoute(Deployment deployment, PlanRuntime staging) {
        this.deployment = deployment;
        this.staging = staging;
        this.senders = Addresses.reachable(staging.address(), staging.address().getPort());
        this.tokens = deployment.ingestSecurity().tokens();
        for (SourceSettings source : deployment.pipeline().sources()) {
            posters.put(
                    source.spec().name(),
                    new IdempotentPoster(
                            ReadSettings.of(
                                    source.spec(),
                                    source.format(),
                                    deployment.pipeline().zone()),
                            deployment
                                    .folder()
                                    .path()
                                    .resolve("posts")
                                    .resolve(source.spec().name())));
        }
    }

    static HttpRoute of(Deployment deployment, PlanRuntime staging) {
        return HttpRoute.post("/sources/*", MAX_BODY_BYTES, new SourceRoute(deployment, staging))
                .openTo(HttpRoute.Access.SENDERS);
    }

    @Override
    public HttpReply answer(RouteRequest request) throws HttpRefusal, InterruptedException {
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
        Optional<String> hold = staging.holdReason();
        if (hold.isPresent()) {
            throw new HttpRefusal(503, hold.get() + "; nothing was taken, so try again");
        }
        String origin = "POST" + key.map(text -> " (" + text + ")").orElse("") + " body" + extension(request);
        try {
            return reply(poster.post(
                    deployment.localEndpoint(senders, token), key, origin, request.body(), patience(request)));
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
