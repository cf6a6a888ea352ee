package dev.freshet.adsa.http;

import dev.freshet.adsa.StagingStatus;
import java.util.List;
import java.util.function.Supplier;

/** {@code /}, {@code /health} and {@code /metrics}. */
public final class StatusRoutes {
    private StatusRoutes() {}

    /** The status is asked for at each request. */
    public static List<Route> of(String pipeline, Supplier<StagingStatus> status) {
        return List.of(
                Route.get("/", request -> StatusPage.of(pipeline, status.get())),
                Route.get("/health", request -> Health.of(status.get())),
                Route.get("/metrics", request -> Metrics.of(status.get())));
    }
}
