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
final class ParcelInbox {
    /** A whole position: for each route that carries rows, those rows by shard and rank. */
    record Delivery(InputPosition position, List<Reject> rejects, Map<ShuffleRoute.Cargo, TaggedRows> rows) {}

    private final StageGraph layout;
    private final PlanStage stage;
    private final List<ShuffleRoute> routes;
    private final int parcelsPerPosition;
    private final Map<Long, List<ShuffleParcel>> waiting = new HashMap<>();

    ParcelInbox(StageGraph layout, PlanStage stage) {
        this.layout = layout;
        this.stage = stage;
        this.routes = layout.routesTo(stage);
        this.parcelsPerPosition =
                routes.stream().mapToInt(route -> route.from().tasks()).sum();
    }

    /** Returns the position that the parcel completes, if it does. */
    Optional<Delivery> take(byte[] bytes) {
        ShuffleParcel latest = ShuffleParcel.decode(bytes, layout);
        List<ShuffleParcel> parcels = waiting.computeIfAbsent(latest.position().number(), absent -> new ArrayList<>());
        parcels.add(latest);
        if (parcels.size() < parcelsPerPosition) {
            return Optional.empty();
        }
        waiting.remove(latest.position().number());
        Map<ShuffleRoute.Cargo, TaggedRows> rows = new LinkedHashMap<>();
        for (ShuffleRoute route : routes) {
            if (route.cargo() != null) {
                List<TaggedRows> parts = parcels.stream()
                        .filter(parcel -> parcel.route().number() == route.number())
                        .map(ShuffleParcel::content)
                        .toList();
                rows.put(
                        route.cargo(), TaggedRows.concat(route.carried(), parts).sorted(stage.shards()));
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
