package dev.freshet.flink.stage;

import dev.freshet.records.block.Reject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Holds a task's parcels until all of a position have come. Each sender's come in order, so positions are complete in
 * order, and none is waiting when every sender's checkpoint barrier has arrived.
 */
final class Inbox {
    /** A whole position: for each route that carries rows, those rows by shard and rank. */
    record Delivery(Position position, List<Reject> rejects, Map<Route.Cargo, Tagged> rows) {}

    private final Layout layout;
    private final Stage stage;
    private final List<Route> routes;
    private final int parcelsPerPosition;
    private final Map<Long, List<Parcel>> waiting = new HashMap<>();

    Inbox(Layout layout, Stage stage) {
        this.layout = layout;
        this.stage = stage;
        this.routes = layout.routesTo(stage);
        this.parcelsPerPosition =
                routes.stream().mapToInt(route -> route.from().tasks()).sum();
    }

    /** Returns the position that the parcel completes, if it does. */
    Optional<Delivery> take(byte[] bytes) {
        Parcel latest = Parcel.decode(bytes, layout);
        List<Parcel> parcels = waiting.computeIfAbsent(latest.position().number(), absent -> new ArrayList<>());
        parcels.add(latest);
        if (parcels.size() < parcelsPerPosition) {
            return Optional.empty();
        }
        waiting.remove(latest.position().number());
        Map<Route.Cargo, Tagged> rows = new LinkedHashMap<>();
        for (Route route : routes) {
            if (route.cargo() != null) {
                List<Tagged> parts = parcels.stream()
                        .filter(parcel -> parcel.route().number() == route.number())
                        .map(Parcel::content)
                        .toList();
                rows.put(route.cargo(), Tagged.concat(route.carried(), parts).sorted(stage.shards()));
            }
        }
        List<Reject> rejects =
                parcels.stream().flatMap(parcel -> parcel.rejects().stream()).toList();
        return Optional.of(new Delivery(latest.position(), rejects, rows));
    }

    void requireEmpty() {
        if (!waiting.isEmpty()) {
            throw new IllegalStateException("a checkpoint has cut through positions " + waiting.keySet());
        }
    }
}
