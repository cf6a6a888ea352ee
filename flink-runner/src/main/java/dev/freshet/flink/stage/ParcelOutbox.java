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
final class ParcelOutbox {
    private final List<ShuffleRoute> routes;
    private final int notes;

    ParcelOutbox(StageGraph layout, PlanStage stage) {
        this.routes = layout.routesFrom(stage);
        this.notes = RowTags.FIRST_RECALLED + layout.recalled().size();
    }

    void send(
            InputPosition position,
            Function<PlanNode, NodeResults> results,
            Function<NodeResults, RowTags> ranking,
            List<Reject> rejects,
            ParcelTransport post) {
        Map<PlanNode, NodeResults> gathered = new HashMap<>();
        Map<NodeResults, RowTags> ranked = new HashMap<>();
        for (ShuffleRoute route : routes) {
            ShuffleRoute.Cargo cargo = route.cargo();
            if (cargo == null) {
                TaggedRows none = new TaggedRows(
                        RowPack.empty(route.carried()), new RowTags(new long[0], new long[notes][0], new long[0][]));
                post.send(route.to(), 0, new ShuffleParcel(route, position, rejects, none).encode());
            } else {
                NodeResults made = gathered.computeIfAbsent(cargo.node(), results);
                RowPack rows = made.rows(cargo);
                RowTags tags = ranked.computeIfAbsent(made, ranking);
                long[] shards = shards(cargo, rows, route.to(), position);
                split(route, position, new TaggedRows(rows, new RowTags(shards, tags.notes(), tags.ranks())), post);
            }
        }
    }

    private static long[] shards(ShuffleRoute.Cargo cargo, RowPack rows, PlanStage to, InputPosition position) {
        if (cargo.key() != null && to.shards() > 1) {
            return ShardPartitioner.of(cargo.key().apply(cargo.widened(rows)), rows.size(), to.shards());
        }
        // Rows that may go anywhere stay together, and the tasks take turns.
        long[] shards = new long[rows.size()];
        Arrays.fill(shards, to.shardsOf((int) (position.number() % to.tasks()))[0]);
        return shards;
    }

    private static void split(ShuffleRoute route, InputPosition position, TaggedRows all, ParcelTransport post) {
        PlanStage to = route.to();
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
            post.send(to, task, new ShuffleParcel(route, position, List.of(), all.select(rows[task])).encode());
        }
    }
}
