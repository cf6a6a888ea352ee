package dev.freshet.adsa.forecast;

import dev.freshet.engine.flow.Tally;
import dev.freshet.engine.plan.Plan;
import dev.freshet.queueing.flow.CommitGroup;
import dev.freshet.queueing.flow.Cost;
import dev.freshet.queueing.flow.EtlQueue;
import dev.freshet.queueing.flow.Flow;
import dev.freshet.queueing.flow.Forecast;
import dev.freshet.queueing.flow.QueueId;
import dev.freshet.queueing.flow.Source;
import dev.freshet.queueing.flow.Workers;
import dev.freshet.records.spec.GroupSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A plan and its measurements, in the queue model's terms, under some settings. */
final class Model {
    /** A longer wait for a worker is back-pressure, which the model explains by the queue that causes it. */
    private static final double LONGEST_HAND_OFF_SECONDS = 0.001;

    private final Plan plan;
    private final Tallies measured;
    private final List<Stage> stages;
    private final Senders senders;
    private final Workers workers;
    private final double transitSeconds;

    private Model(Plan plan, Tallies measured, Senders senders, Workers workers, double transitSeconds) {
        this.plan = plan;
        this.measured = measured;
        this.stages = Stage.of(plan);
        this.senders = senders;
        this.workers = workers;
        this.transitSeconds = transitSeconds;
    }

    /** Times that nothing measures directly are what the others leave of the whole. */
    static Model of(Plan plan, Tallies measured) {
        Senders senders = Senders.of(measured);
        int workers = plan.pipeline().engine().workers();
        Model bare = new Model(plan, measured, senders, new Workers(workers, 0), 0);
        Forecast forecast = Forecast.of(bare.at(1));
        double batching = forecast.queue(QueueId.batcher(senders.at(1).get(0).name()))
                .refined()
                .meanSeconds();
        double transit = Math.max(0, measured.of(Figure.AT_SENDER).weightedY() - batching);
        return new Model(plan, measured, senders, new Workers(workers, bare.handOffSeconds(forecast)), transit);
    }

    Model with(double lingerSeconds, int workerCount) {
        return new Model(
                plan,
                measured,
                senders.lingering(lingerSeconds),
                new Workers(workerCount, workers.handOffSeconds()),
                transitSeconds);
    }

    Senders senders() {
        return senders;
    }

    List<Stage> stages() {
        return stages;
    }

    /** The flow with all sources so many times as fast as they were measured. */
    Flow at(double scale) {
        List<Source> sources = senders.at(scale);
        double growth = senders.blockRows(scale) / measured.of(Figure.BLOCK).meanX();
        List<EtlQueue> steps = new ArrayList<>();
        for (Stage stage : stages) {
            addStep(stage, sources, growth, steps);
        }
        List<CommitGroup> groups =
                plan.pipeline().groups().stream().map(this::group).toList();
        return new Flow(sources, logCost(), steps, workers, groups, transitSeconds);
    }

    private void addStep(Stage stage, List<Source> sources, double growth, List<EtlQueue> steps) {
        List<String> from = stage.inputs();
        if (stage.name().equals(Stage.INTAKE)) {
            from = sources.stream().map(Source::name).toList();
        } else if (stage.isSource() && plan.sources().size() > 1) {
            double all = measured.of(Figure.OUTPUT, Stage.INTAKE).sumY();
            double share = all == 0 ? 0 : measured.of(Figure.WORK, stage.name()).sumX() / all;
            from = List.of("(share of " + stage.name() + ")");
            steps.add(EtlQueue.filter(from.get(0), Stage.INTAKE, Math.min(1, share), Cost.NONE));
        }
        boolean passesAll = from.isEmpty() || stage.isOutlet();
        double gain = from.isEmpty() ? 0 : passesAll ? 1 : gain(measured.of(Figure.OUTPUT, stage.name()), growth);
        List<EtlQueue.Input> inputs = (from.isEmpty() ? List.of(Stage.INTAKE) : from)
                .stream().map(input -> new EtlQueue.Input(input, gain)).toList();
        steps.add(new EtlQueue(stage.name(), inputs, Costs.of(measured.of(Figure.WORK, stage.name()))));
    }

    /**
     * A filter's output grows with its block, and that of an aggregate with few groups does not grow at all. The way in
     * which it followed the size of the measured blocks tells where between the two a step lies.
     */
    private static double gain(Tally output, double growth) {
        if (output.yPerX() == 0 || Double.isInfinite(output.slopeError())) {
            return output.yPerX();
        }
        double elasticity = (output.slope() + 2 * output.slopeError()) / output.yPerX();
        return output.yPerX() * Math.pow(growth, Math.max(0, Math.min(1, elasticity)) - 1);
    }

    private Cost logCost() {
        Tally syncs = measured.of(Figure.SYNC);
        Cost byBytes = Costs.of(syncs);
        double bytesPerRow = syncs.sumX() / measured.of(Figure.BLOCK).sumX();
        return new Cost(byBytes.fixedSeconds(), byBytes.secondsPerRow() * bytesPerRow, byBytes.fixedScv());
    }

    private CommitGroup group(GroupSpec group) {
        return new CommitGroup(
                group.name(),
                List.of(Stage.outletOf(group.name())),
                Costs.of(measured.of(Figure.COMMIT, group.name())),
                group.maxRows(),
                group.every().toNanos() / 1e9);
    }

    /** The time in the engine that work and queueing do not explain, spread over the steps on the way. */
    private double handOffSeconds(Forecast bare) {
        Map<String, Double> seconds = new HashMap<>();
        Map<String, Double> hops = new HashMap<>();
        for (EtlQueue step : at(1).steps()) {
            double own = bare.queue(QueueId.step(step.name())).refined().meanSeconds();
            seconds.put(step.name(), own + greatest(seconds, step));
            hops.put(step.name(), 1 + greatest(hops, step));
        }
        double unexplained = 0;
        double allHops = 0;
        for (GroupSpec group : plan.pipeline().groups()) {
            String outlet = Stage.outletOf(group.name());
            unexplained += measured.of(Figure.IN_ENGINE, group.name()).weightedY() - seconds.getOrDefault(outlet, 0.0);
            allHops += hops.getOrDefault(outlet, 0.0);
        }
        return Math.max(0, Math.min(LONGEST_HAND_OFF_SECONDS, unexplained / allHops));
    }

    private static double greatest(Map<String, Double> values, EtlQueue step) {
        return step.inputs().stream()
                .mapToDouble(input -> values.getOrDefault(input.from(), 0.0))
                .max()
                .orElseThrow();
    }
}
