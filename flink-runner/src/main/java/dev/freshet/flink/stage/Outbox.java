package dev.freshet.flink.stage;

import dev.freshet.engine.plan.PlanNode;
import dev.freshet.records.block.Reject;
import dev.freshet.records.pack.RowPack;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Splits what a task has put out at a position among the tasks that read it. */
final class Outbox {
    private final List<Route> routes;
    private final int notes;

    Outbox(Layout layout, Stage stage) {
        this.routes = layout.routesFrom(stage);
        this.notes = Tags.FIRST_RECALLED + layout.recalled().size();
    }

    void send(
            Position position,
            Function<PlanNode, Results> results,
            Function<Results, Tags> ranking,
            List<Reject> rejects,
            Post post) {
        Map<PlanNode, Results> gathered = new HashMap<>();
        Map<Results, Tags> ranked = new HashMap<>();
        for (Route route : routes) {
            Route.Cargo cargo = route.cargo();
            if (cargo == null) {
                Tagged none = new Tagged(
                        RowPack.empty(route.carried()), new Tags(new long[0], new long[notes][0], new long[0][]));
                post.send(route.to(), 0, new Parcel(route, position, rejects, none).encode());
            } else {
                Results made = gathered.computeIfAbsent(cargo.node(), results);
                RowPack rows = made.rows(cargo);
                Tags tags = ranked.computeIfAbsent(made, ranking);
                long[] shards = shards(cargo, rows, route.to(), position);
                split(route, position, new Tagged(rows, new Tags(shards, tags.notes(), tags.ranks())), post);
            }
        }
    }

    private static long[] shards(Route.Cargo cargo, RowPack rows, Stage to, Position position) {
        if (cargo.key() != null && to.shards() > 1) {
            return Shards.of(cargo.key().apply(cargo.widened(rows)), rows.size(), to.shards());
        }
        // Rows that may go anywhere stay together, and the tasks take turns.
        long[] shards = new long[rows.size()];
        Arrays.fill(shards, to.shardsOf((int) (position.number() % to.tasks()))[0]);
        return shards;
    }

    private static void split(Route route, Position position, Tagged all, Post post) {
        Stage to = route.to();
        int[] tasks = new int[all.size()];
        int[] counts = new int[to.tasks()];
        for (int row = 0; row < tasks.length; row++) {
            tasks[row] = to.taskOf((int) all.tags().shards()[row]);
            counts[tasks[row]]++;
        }
        int[][] rows = new int[counts.length][];
        Arrays.setAll(rows, task -> new int[counts[task]]);
        for (int row = tasks.length - 1; row >= 0; row--) {
            rows[tasks[row]][--counts[tasks[row]]] = row;
        }
        for (int task = 0; task < rows.length; task++) {
            post.send(to, task, new Parcel(route, position, List.of(), all.select(rows[task])).encode());
        }
    }
}
