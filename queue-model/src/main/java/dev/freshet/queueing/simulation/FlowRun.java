package dev.freshet.queueing.simulation;

import dev.freshet.queueing.flow.CommitGroup;
import dev.freshet.queueing.flow.EtlQueue;
import dev.freshet.queueing.flow.Flow;
import dev.freshet.queueing.flow.QueueId;
import dev.freshet.queueing.flow.Residence;
import dev.freshet.queueing.flow.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.HdrHistogram.Histogram;

/** One run of a flow: it wires regulators, the log, steps and loaders together, and notes each row's age at its commit. */
final class FlowRun {
    private final Flow flow;
    private final EventScheduler scheduler;
    private final Map<QueueId, QueueLength> levels = new LinkedHashMap<>();
    private final Map<String, List<Reader>> readers = new HashMap<>();
    private final Histogram freshnessNanos = new Histogram(3);

    /** A step or a group, which takes a block once all its inputs have finished with it. */
    private record Reader(List<EtlQueue.Input> inputs, Consumer<SimulatedBlock.Visit> entrance) {}

    FlowRun(Flow flow, EventScheduler scheduler) {
        this.flow = flow;
        this.scheduler = scheduler;
    }

    SimulatedFlow run() {
        startSources();
        WorkerPool pool = new WorkerPool(scheduler, flow.workers());
        for (EtlQueue step : flow.steps()) {
            connect(
                    step.inputs(),
                    pool.add(step, level(QueueId.step(step.name())), block -> offer(block, step.name())));
        }
        for (CommitGroup group : flow.groups()) {
            QueueLength rows = level(QueueId.group(group.name()));
            SimulatedBatchServer loader = new SimulatedBatchServer(
                    scheduler, rows, group.commit(), group.maxRows(), group.everySeconds(), this::noteLoaded);
            connect(group.inputs(), loader::add);
        }
        scheduler.run();
        Map<QueueId, Residence> queues = new LinkedHashMap<>();
        levels.forEach((queue, level) -> queues.put(queue, level.residence()));
        return new SimulatedFlow(queues, freshnessNanos);
    }

    private void startSources() {
        SimulatedBatchServer log = new SimulatedBatchServer(
                scheduler, level(QueueId.LOG), flow.log(), batch -> batch.forEach(this::stage));
        Consumer<SimulatedBlock.Visit> ship = visit -> scheduler.after(flow.fixedDelaySeconds(), () -> log.add(visit));
        for (Source source : flow.sources()) {
            QueueLength open = level(QueueId.batcher(source.name()));
            new SimulatedRegulator(scheduler, source, open, level(QueueId.spool(source.name())), ship).start();
        }
    }

    private void stage(SimulatedBlock.Visit visit) {
        SimulatedBlock block = new SimulatedBlock(visit.block().bornSeconds());
        for (Source source : flow.sources()) {
            block.output(source.name(), visit.block().rowsFrom(source.name()));
            offer(block, source.name());
        }
    }

    private void connect(List<EtlQueue.Input> inputs, Consumer<SimulatedBlock.Visit> entrance) {
        Reader reader = new Reader(inputs, entrance);
        inputs.stream()
                .map(EtlQueue.Input::from)
                .distinct()
                .forEach(from -> readers.computeIfAbsent(from, unused -> new ArrayList<>())
                        .add(reader));
    }

    private void offer(SimulatedBlock block, String from) {
        for (Reader reader : readers.getOrDefault(from, List.of())) {
            if (block.hasPassed(reader.inputs())) {
                reader.entrance().accept(block.visit(reader.inputs()));
            }
        }
    }

    private void noteLoaded(List<SimulatedBlock.Visit> batch) {
        if (scheduler.isMeasuring()) {
            for (SimulatedBlock.Visit visit : batch) {
                freshnessNanos.recordValueWithCount(
                        Math.round(1e9 * (scheduler.now() - visit.block().bornSeconds())), visit.rows());
            }
        }
    }

    private QueueLength level(QueueId queue) {
        return levels.computeIfAbsent(queue, unused -> new QueueLength(scheduler));
    }
}
