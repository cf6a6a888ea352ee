package dev.freshet.flink.stage;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.flow.driver.StepRun;
import dev.freshet.engine.flow.driver.StoredStep;
import dev.freshet.engine.plan.PlanNode;
import dev.freshet.engine.state.StateStore;
import dev.freshet.engine.step.Moment;
import dev.freshet.pipeline.sections.Pipeline;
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
    private final StageGraph layout;
    private final PlanStage stage;
    private final ParcelInbox inbox;
    private final ParcelOutbox outbox;
    private final Map<PlanNode, Map<Integer, StepRun>> steps = new LinkedHashMap<>();
    /** What the steps put out, until it is taken. */
    private final List<RowPack> emitted = new ArrayList<>();

    private final List<Reject> rejects = new ArrayList<>();

    public StageTask(StageGraph layout, PlanStage stage, int task, IntFunction<StateStore> stateOfShard) {
        this.layout = layout;
        this.stage = stage;
        this.inbox = new ParcelInbox(layout, stage);
        this.outbox = new ParcelOutbox(layout, stage);
        Pipeline pipeline = layout.plan().pipeline();
        for (int shard : stage.shardsOf(task)) {
            StateStore state = stateOfShard.apply(shard);
            for (PlanNode node : stage.nodes()) {
                steps.computeIfAbsent(node, absent -> new TreeMap<>())
                        .put(
                                shard,
                                new StoredStep(node, state, pipeline.zone())
                                        .keepingRejects(pipeline.engine().packSize(), emitted::add, rejects::add));
            }
        }
    }

    public void take(byte[] parcel, ParcelTransport post) {
        inbox.take(parcel).ifPresent(delivery -> run(delivery, post));
    }

    /** Throws unless all state stands at the end of one position. */
    public void requireAtRest() {
        inbox.requireEmpty();
    }

    private void run(ParcelInbox.Delivery delivery, ParcelTransport post) {
        StageInput arrivals = new StageInput(delivery);
        Moment moment = arrivals.moment(layout.recalled());
        Map<PlanNode, Map<Integer, List<RowPack>>> made = new HashMap<>();
        steps.forEach((node, shards) -> {
            Map<Integer, Map<Integer, List<RowPack>>> byPort = new HashMap<>();
            for (PlanNode.Edge input : StageGraph.inputs(node)) {
                Map<Integer, List<RowPack>> near = made.get(input.from());
                byPort.put(input.port(), near != null ? near : arrivals.byShard(node.name(), input.port()));
            }
            Map<Integer, List<RowPack>> results = new TreeMap<>();
            shards.forEach((shard, step) -> {
                step.begin(moment, firstRejectNumber(shard));
                for (PlanNode.Edge input : StageGraph.inputs(node)) {
                    requireNonNull(byPort.get(input.port()))
                            .getOrDefault(shard, List.of())
                            .forEach(rows -> step.feed(input.port(), rows));
                }
                step.endPosition(moment);
                results.put(shard, drain(emitted));
            });
            made.put(node, results);
        });
        outbox.send(
                delivery.position(),
                node -> new NodeResults(requireNonNull(made.get(node))),
                results -> stage.shards() == 1 ? results.inOrder(arrivals.tags().notes()) : results.behind(arrivals),
                drain(rejects),
                post);
    }

    /** The reader has the first range of numbers, as it rejects under a keyed source's name too. */
    private int firstRejectNumber(int shard) {
        return (shard + 1) * (Integer.MAX_VALUE / (stage.shards() + 1));
    }

    private static <T> List<T> drain(List<T> items) {
        List<T> taken = List.copyOf(items);
        items.clear();
        return taken;
    }
}
