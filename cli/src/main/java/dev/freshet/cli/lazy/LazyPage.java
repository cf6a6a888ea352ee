package dev.freshet.cli.lazy;

import dev.freshet.lazy.LazyRepository;
import dev.freshet.lazy.LazySettings;
import dev.freshet.lazy.QueryReport;
import dev.freshet.lazy.store.LazyStore;
import dev.freshet.lazy.store.QueryData.Touched;
import dev.freshet.records.Resources;
import dev.freshet.transport.http.HttpRefusal;
import dev.freshet.transport.http.HttpReply;
import dev.freshet.transport.http.HttpRoute;
import dev.freshet.transport.http.RouteRequest;
import dev.freshet.transport.http.WebServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** The page of the paper's demonstration, and the one route that it asks. */
public final class LazyPage implements AutoCloseable {
    record Question(@Nullable String sql, boolean eager) {}

    record Step(String what, double milliseconds) {}

    /** The lists of files are cut short; the counts are not. */
    record Answer(
            List<FirstRows.Heading> columns,
            List<List<@Nullable String>> rows,
            boolean cut,
            int files,
            List<String> leftOut,
            List<String> probes,
            QueryReport.Plans plans,
            List<Touched> touched,
            int touchedFiles,
            long records,
            long hits,
            boolean streamed,
            List<LazyStore.Cached> cached,
            long cachedBytes,
            List<Step> log) {}

    private static final int MAX_QUERY_BYTES = 64 << 10;
    private static final int MAX_LISTED = 200;

    private final Resources resources;
    private final LazyRepository lazy;
    private final LazyRepository eager;
    private final WebServer server;
    private final LongAdder queries = new LongAdder();

    private LazyPage(LazySettings settings, String firstQuery, InetSocketAddress address, Resources resources) {
        this.resources = resources;
        lazy = resources.add(LazyRepository.open(settings.loading(false)));
        eager = resources.add(LazyRepository.open(settings.loading(true)));
        var about =
                Map.of("root", settings.root().toString(), "cache_bytes", settings.cacheBytes(), "query", firstQuery);
        List<HttpRoute> routes = List.of(
                file("/", "index.html", "text/html"),
                file("/static/base.css", "/dev/freshet/adsa/dashboard/base.css", "text/css"),
                file("/static/icon.svg", "/dev/freshet/adsa/dashboard/icon.svg", "image/svg+xml"),
                file("/static/lazy.css", "lazy.css", "text/css"),
                file("/static/lazy.js", "lazy.js", "text/javascript"),
                file("/static/examples.js", "examples.js", "text/javascript"),
                file("/static/waveform.js", "waveform.js", "text/javascript"),
                HttpRoute.get("/about", request -> HttpReply.json(about)),
                HttpRoute.get("/health", request -> HttpReply.json(Map.of("status", "ok"))),
                HttpRoute.get("/metrics", request -> metrics()),
                // Only such a route takes a POST from its own page. This listener has no token to ask for.
                HttpRoute.post("/query", MAX_QUERY_BYTES, this::answer).openTo(HttpRoute.Access.PUBLIC));
        server = resources.add(WebServer.start(new WebServer.Settings(address, null, null, List.of()), routes));
    }

    public static LazyPage start(LazySettings settings, String firstQuery, InetSocketAddress address) {
        return Resources.open(resources -> new LazyPage(settings, firstQuery, address, resources));
    }

    public URI address() {
        return server.address();
    }

    @Override
    public void close() {
        resources.close();
    }

    private HttpReply answer(RouteRequest request) throws HttpRefusal, IOException {
        Question question = request.json(Question.class);
        LazyRepository repository = question.eager() ? eager : lazy;
        FirstRows result = new FirstRows();
        QueryReport report = repository.query(Objects.requireNonNullElse(question.sql(), ""), true, result::read);
        queries.increment();
        return HttpReply.json(new Answer(
                result.headings,
                result.rows,
                result.cut,
                report.changes().files(),
                first(report.leftOut()),
                report.probes(),
                report.plans().orElseThrow(),
                first(report.touched()),
                report.touched().size(),
                report.records(),
                report.hits(),
                report.streamed(),
                first(repository.cached()),
                report.cachedBytes(),
                report.log().stream()
                        .map(step -> new Step(step.what(), step.took().toNanos() / 1e6))
                        .toList()));
    }

    private HttpReply metrics() {
        return HttpReply.text(200, "text/plain", """
                # HELP freshet_lazy_queries_total Queries answered.
                # TYPE freshet_lazy_queries_total counter
                freshet_lazy_queries_total\s""" + queries.sum() + "\n");
    }

    private static <T> List<T> first(List<T> all) {
        return all.subList(0, Math.min(MAX_LISTED, all.size()));
    }

    private static HttpRoute file(String path, String resource, String type) {
        return HttpRoute.get(path, request -> {
                    try (InputStream in =
                            Objects.requireNonNull(LazyPage.class.getResourceAsStream(resource), resource)) {
                        return new HttpReply(200, type, in.readAllBytes());
                    }
                })
                .openTo(HttpRoute.Access.PUBLIC);
    }
}
