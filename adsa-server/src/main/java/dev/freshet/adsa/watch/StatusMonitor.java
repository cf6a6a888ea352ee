package dev.freshet.adsa.watch;

import dev.freshet.records.Heap;
import dev.freshet.transport.http.HttpRefusal;
import dev.freshet.transport.http.HttpReply;
import dev.freshet.transport.http.HttpRoute;
import dev.freshet.transport.http.RouteRequest;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/** Looks at a staging area once a second, and offers the routes by which others do. */
public final class StatusMonitor implements AutoCloseable {
    private final Supplier<? extends MonitoredPlan> staging;
    private final ReadingHistory monitor;
    private final OpenTaps taps;
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("freshet-watch", true));

    public StatusMonitor(Supplier<? extends MonitoredPlan> staging) {
        this.staging = staging;
        this.monitor = new ReadingHistory(() -> staging.get().read());
        this.taps = new OpenTaps(staging);
        var unused = timer.scheduleWithFixedDelay(this::everySecond, 1, 1, TimeUnit.SECONDS);
    }

    public List<HttpRoute> routes() {
        List<HttpRoute> routes = new ArrayList<>(DashboardFiles.routes());
        routes.add(HttpRoute.get(
                "/health", request -> HealthReply.of(staging.get().read()).reply()));
        routes.add(HttpRoute.get(
                "/metrics", request -> PrometheusMetrics.of(staging.get().read())));
        routes.add(HttpRoute.get("/api/status", request -> HttpReply.json(monitor.report())));
        routes.add(HttpRoute.get(
                "/api/history", request -> HttpReply.json(monitor.historyAfter(number(request, "after")))));
        // Rows are the users' data, which the other routes do not show.
        routes.add(HttpRoute.get(
                        "/api/tap/*",
                        request -> HttpReply.json(taps.of(request.name()).from(number(request, "from"))))
                .openTo(HttpRoute.Access.OWNER));
        return routes;
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }

    /** A timer would never again run a task that has thrown. */
    private void everySecond() {
        try {
            taps.closeUnread();
            monitor.sample();
        } catch (RuntimeException | OutOfMemoryError e) {
            Heap.escalateIfRanOut(e);
            LoggerFactory.getLogger(StatusMonitor.class).debug("a reading has failed", e);
        }
    }

    private static long number(RouteRequest request, String parameter) throws HttpRefusal {
        try {
            return request.parameter(parameter).map(Long::parseLong).orElse(-1L);
        } catch (NumberFormatException e) {
            throw new HttpRefusal(400, parameter + " must be a whole number");
        }
    }
}
