package dev.freshet.queueing.flow;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** The traffic equations of a flow, λ = γ + Gᵀλ, solved in step order, and for each source's blocks apart. */
final class FlowTraffic {
    private final Flow flow;
    private final Map<Source, Batcher.Outcome> batches = new HashMap<>();
    /** What arrives at each queue from each source, in the order in which rows pass the queues. */
    private final Map<QueueId, Map<Source, BlockStream>> arrivals = new LinkedHashMap<>();

    FlowTraffic(Flow flow) {
        this.flow = flow;
        // Solving a batcher is slow, so sources that differ only in their names share one solution.
        Map<Source, Batcher.Outcome> solved = new HashMap<>();
        for (Source source : flow.sources()) {
            Source nameless =
                    new Source("", source.rowsPerSecond(), source.meanBurstRows(), source.batcher(), source.spool());
            batches.put(source, solved.computeIfAbsent(nameless, Source::batches));
            note(QueueId.batcher(source.name()), source, batches(source).blocks());
            note(QueueId.spool(source.name()), source, batches(source).blocks());
        }
        flow.sources().forEach(this::follow);
    }

    Flow flow() {
        return flow;
    }

    Set<QueueId> queues() {
        return arrivals.keySet();
    }

    Batcher.Outcome batches(Source source) {
        return requireNonNull(batches.get(source));
    }

    BlockStream into(QueueId queue, Source source) {
        return requireNonNull(arrivals.get(queue)).getOrDefault(source, BlockStream.NONE);
    }

    BlockStream into(QueueId queue) {
        return BlockStream.merge(
                flow.sources().stream().map(source -> into(queue, source)).toList());
    }

    BatchServer spool(Source source) {
        return BatchServer.uncapped(source.spool(), batches(source).blocks());
    }

    BatchServer log() {
        return BatchServer.uncapped(flow.log(), into(QueueId.LOG));
    }

    BatchServer loader(CommitGroup group) {
        return new BatchServer(group.commit(), group.maxRows(), into(QueueId.group(group.name())));
    }

    /** The share of its limit at which each server runs. */
    Map<QueueId, Double> loads() {
        Map<QueueId, Double> loads = new LinkedHashMap<>();
        flow.sources()
                .forEach(source ->
                        loads.put(QueueId.spool(source.name()), spool(source).load()));
        loads.put(QueueId.LOG, log().load());
        double busyWorkers = 0;
        for (EtlQueue step : flow.steps()) {
            double load = into(QueueId.step(step.name())).load(step.cost());
            loads.put(QueueId.step(step.name()), load);
            busyWorkers += load;
        }
        loads.put(QueueId.WORKERS, busyWorkers / flow.workers().count());
        flow.groups()
                .forEach(group ->
                        loads.put(QueueId.group(group.name()), loader(group).load()));
        return loads;
    }

    private void follow(Source source) {
        BlockStream origin = batches(source).blocks();
        note(QueueId.LOG, source, origin);
        Map<String, BlockStream> outputs = new HashMap<>(Map.of(source.name(), origin));
        Function<EtlQueue.Input, BlockStream> offered = input -> outputs.getOrDefault(input.from(), BlockStream.NONE);
        for (EtlQueue step : flow.steps()) {
            note(QueueId.step(step.name()), source, gather(origin, step.inputs(), offered));
            outputs.put(
                    step.name(),
                    gather(origin, step.inputs(), input -> offered.apply(input).times(input.gain())));
        }
        for (CommitGroup group : flow.groups()) {
            note(QueueId.group(group.name()), source, gather(origin, group.inputs(), offered));
        }
    }

    private static BlockStream gather(
            BlockStream origin, List<EtlQueue.Input> inputs, Function<EtlQueue.Input, BlockStream> stream) {
        return inputs.stream().map(stream).reduce(BlockStream.NONE, origin::reunite);
    }

    private void note(QueueId queue, Source source, BlockStream blocks) {
        arrivals.computeIfAbsent(queue, unused -> new HashMap<>()).put(source, blocks);
    }
}
