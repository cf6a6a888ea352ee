package dev.freshet.flink.stage;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.flow.StepRun;
import dev.freshet.engine.plan.PlanNode;
import dev.freshet.engine.state.StateStore;
import dev.freshet.engine.step.Moment;
import dev.freshet.records.block.Reject;
import dev.freshet.records.pack.RowPack;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;

/** One task of a stage: runs the steps of each of its shards over each position, once all of that has come. */
public final class StageTask {
    private final Layout layout;
    private final Stage stage;
    private final Inbox inbox;
    private final Outbox outbox;
    private final Map<PlanNode, Map<Integer, StepRun>> steps = new LinkedHashMap<>();

    public StageTask(Layout layout, Stage stage, int task, IntFunction<StateStore> stateOfShard) {
        this.layout = layout;
        this.stage = stage;
        this.inbox = new Inbox(layout, stage);
        this.outbox = new Outbox(layout, stage);
        // The reader has the first range of numbers, as it rejects under a keyed source's name too.
        int numbersEach = Integer.MAX_VALUE / (stage.shards() + 1);
        for (int shard : stage.shardsOf(task)) {
            StateStore state = stateOfShard.apply(shard);
            for (PlanNode node : stage.nodes()) {
                steps.computeIfAbsent(node, absent -> new TreeMap<>())
                        .put(shard, new StepRun(layout.plan(), node, state, (shard + 1) * numbersEach));
            }
        }
    }

    public void take(byte[] parcel, Post post) {
        inbox.take(parcel).ifPresent(delivery -> run(delivery, post));
    }

    /** Throws unless all state stands at the end of one position. */
    public void requireAtRest() {
        inbox.requireEmpty();
    }

    private void run(Inbox.Delivery delivery, Post post) {
        Arrivals arrivals = new Arrivals(delivery);
        Moment moment = arrivals.moment(layout.recalled());
        List<Reject> rejects = new ArrayList<>();
        Map<PlanNode, Map<Integer, List<RowPack>>> made = new HashMap<>();
        steps.forEach((node, shards) -> {
            Map<Integer, Map<Integer, List<RowPack>>> byPort = new HashMap<>();
            for (PlanNode.Edge input : Layout.inputs(node)) {
                Map<Integer, List<RowPack>> near = made.get(input.from());
                byPort.put(input.port(), near != null ? near : arrivals.byShard(node.name(), input.port()));
            }
            Map<Integer, List<RowPack>> results = new TreeMap<>();
            shards.forEach((shard, step) -> results.put(
                    shard,
                    step.run(
                            moment,
                            Layout.inputs(node),
                            input -> requireNonNull(byPort.get(input.port())).getOrDefault(shard, List.of()),
                            rejects::add)));
            made.put(node, results);
        });
        outbox.send(
                delivery.position(),
                node -> new Results(requireNonNull(made.get(node))),
                results -> stage.shards() == 1 ? results.inOrder(arrivals.tags().notes()) : results.behind(arrivals),
                rejects,
                post);
    }
}
