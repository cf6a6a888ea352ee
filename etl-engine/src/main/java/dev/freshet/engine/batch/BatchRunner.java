package dev.freshet.engine.batch;

import dev.freshet.engine.flow.Dataflow;
import dev.freshet.engine.flow.FlowHooks;
import dev.freshet.engine.plan.OfflinePlan;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.plan.PlanNode;
import dev.freshet.engine.sort.Scratch;
import dev.freshet.engine.state.StateStore;
import dev.freshet.engine.step.Moment;
import dev.freshet.engine.step.Operator;
import dev.freshet.engine.step.OperatorContext;
import dev.freshet.pipeline.sections.EngineSettings;
import dev.freshet.records.block.Changes;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Times;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs a plan over an input that ends. The tables come out as a warehouse would hold them after the same changes. */
public final class BatchRunner {
    public static final Schema REJECTS = Schema.parse(
            "step: text not null", "origin: text not null", "reason: text not null", "row_data: text not null");

    /** The most buffers that a step holds: a join has one for each side and one for its candidates. */
    private static final int BUFFERS_OF_A_STEP = 3;
    /** Larger runs sort no faster, since they leave the processor's caches. */
    private static final int LARGEST_BUFFER_BYTES = 32 << 20;
    /** This bounds how many packs a blocking operator can be ahead of its readers. */
    private static final int TICKS_AT_ONCE = 4;

    private final OfflinePlan offline;
    private final EngineSettings settings;
    private final int bufferBytes;

    /** Of the heap, queues take at most an eighth, and the buffers of blocking operators and folds a quarter. */
    public BatchRunner(Plan plan, EngineSettings settings, long heapBytes) {
        this.offline = new OfflinePlan(plan);
        offline.requireForcedAlgorithms();
        this.settings = new EngineSettings(
                settings.policy(),
                settings.workers(),
                settings.packSize(),
                settings.timeSlot(),
                Math.min(settings.memoryBytes(), heapBytes / 8));
        long buffers = BUFFERS_OF_A_STEP
                        * plan.nodes().stream()
                                .flatMap(node -> offline.blocking(node).stream())
                                .count()
                + plan.tables().stream().filter(offline::needsFold).count();
        this.bufferBytes = (int) Math.min(LARGEST_BUFFER_BYTES, heapBytes / 4 / Math.max(1, buffers));
    }

    /** The columns of a source whose values the run needs. The others may come as NULLs. */
    public Set<String> columnsRead(String source) {
        return offline.plan().nodes().stream()
                .filter(node -> node.isSource() && node.name().equals(source))
                .flatMap(node -> Stream.concat(node.wanted().stream(), node.recalled().stream()))
                .collect(Collectors.toSet());
    }

    /**
     * Runs the plan, and returns once the output has everything.
     *
     * @param input gives null at its end. One thread at a time asks it
     * @param store empty; what is left in it afterwards is of no use
     */
    public void run(
            Supplier<@Nullable Changes> input, BatchOutput output, StateStore store, Path scratchFolder, Clock clock)
            throws InterruptedException {
        try (Scratch scratch = new Scratch(scratchFolder, bufferBytes)) {
            BatchOutlet outlet = new BatchOutlet(offline, settings.packSize(), scratch, output);
            runFlow(new BatchInlet(input, clock), outlet, store, scratch);
            outlet.finish();
        }
    }

    private void runFlow(BatchInlet inlet, BatchOutlet outlet, StateStore store, Scratch scratch)
            throws InterruptedException {
        Map<PlanNode, BlockingOperatorAdapter> blocked = new HashMap<>();
        BiFunction<PlanNode, OperatorContext, Operator> operators = (node, context) -> offline.blocking(node)
                .<Operator>map(algorithm -> blocked.computeIfAbsent(
                        node,
                        same -> new BlockingOperatorAdapter(
                                algorithm.factory().apply(context, scratch), before(node, blocked))))
                .orElseGet(() -> node.blueprint().newOperator(context));
        long presentMicros = Times.truncatedMicros(Instant.now());
        FlowHooks machinery = FlowHooks.USUAL
                .withOperators(operators)
                .withMoments(entry -> Moment.offline(entry, presentMicros))
                .withoutReplays();
        try (Dataflow flow =
                new Dataflow(offline.plan(), settings, store, 0, inlet, group -> outlet, machinery).start()) {
            long position = flow.drain();
            // Even without blocking operators one position is needed, because a total over no rows appears at the
            // first.
            do {
                inlet.tickThrough(position + TICKS_AT_ONCE);
                flow.wake();
                position = flow.drain();
            } while (!blocked.values().stream().allMatch(BlockingOperatorAdapter::isDone));
        }
    }

    /** The blocking operators whose rows reach the node. */
    private static List<BlockingOperatorAdapter> before(PlanNode node, Map<PlanNode, BlockingOperatorAdapter> blocked) {
        Set<PlanNode> upstream = new HashSet<>();
        Deque<PlanNode.Edge> unvisited = new ArrayDeque<>(node.inputs());
        while (!unvisited.isEmpty()) {
            PlanNode from = unvisited.pop().from();
            if (upstream.add(from)) {
                unvisited.addAll(from.inputs());
            }
        }
        return upstream.stream().map(blocked::get).filter(Objects::nonNull).toList();
    }
}
