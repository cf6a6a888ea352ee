package dev.freshet.queueing.flow;

import static java.util.Objects.requireNonNull;

import dev.freshet.queueing.Station;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The model of what runs: fsyncs and commits serve batches, and steps share their workers. */
final class RefinedDelays implements DelayModel {
    private final FlowTraffic traffic;
    private final Flow flow;
    private final Map<String, Double> stepWaitSeconds = new HashMap<>();

    /**
     * A block waits for workers in proportion to the work on its path, or for its slowest step, whichever is longer.
     * The waits at steps in a row do not add up, because a step spaces the blocks out for those behind it.
     */
    RefinedDelays(FlowTraffic traffic) {
        this.traffic = traffic;
        this.flow = traffic.flow();
        double stretch = workerWaitPerSecondOfWork();
        Map<String, Double> workThrough = new HashMap<>();
        Map<String, Double> waitThrough = new HashMap<>();
        for (EtlQueue step : flow.steps()) {
            BlockStream blocks = traffic.into(QueueId.step(step.name()));
            double service = step.cost().seconds(blocks.meanRows());
            double work = greatest(workThrough, step.inputs()) + service;
            double before = greatest(waitThrough, step.inputs());
            double alone = waitSeconds(blocks, service, blocks.variance(step.cost()), 1);
            double shared = work == 0 ? 0 : work * stretch;
            double through = Math.max(before, Math.max(alone, shared));
            workThrough.put(step.name(), work);
            waitThrough.put(step.name(), through);
            stepWaitSeconds.put(step.name(), Double.isFinite(before) ? through - before : Math.max(alone, shared));
        }
    }

    /** The greatest value among the inputs, where one that has none counts as 0. */
    static double greatest(Map<String, Double> values, List<EtlQueue.Input> inputs) {
        return inputs.stream()
                .mapToDouble(input -> values.getOrDefault(input.from(), 0.0))
                .max()
                .orElseThrow();
    }

    /** A block that is cut by time is cut by the spool's own thread, and so finds it free. */
    @Override
    public double spoolSeconds(Source source) {
        BatchServer spool = traffic.spool(source);
        if (spool.load() >= 1) {
            return Double.POSITIVE_INFINITY;
        }
        double fullShare = traffic.batches(source).fullShare();
        return fullShare * spool.meanSeconds() + (1 - fullShare) * spool.loneSeconds();
    }

    @Override
    public double logSeconds() {
        return traffic.log().meanSeconds();
    }

    @Override
    public double stepSeconds(EtlQueue step, Source source) {
        BlockStream blocks = traffic.into(QueueId.step(step.name()), source);
        double handOff = flow.workers().handOffSeconds();
        if (blocks.perSecond() == 0) {
            return handOff;
        }
        return handOff
                + requireNonNull(stepWaitSeconds.get(step.name()))
                + step.cost().seconds(blocks.rowsAroundARow());
    }

    @Override
    public double groupSeconds(CommitGroup group) {
        return traffic.loader(group).meanSeconds(group.everySeconds());
    }

    /** The workers are one G/G/m station, whose job is a block's work at all steps. */
    private double workerWaitPerSecondOfWork() {
        BlockStream all = traffic.into(QueueId.LOG);
        double mean = 0;
        double square = 0;
        for (Source source : flow.sources()) {
            BlockStream blocks = traffic.batches(source).blocks();
            if (blocks.perSecond() > 0) {
                Cost whole = wholeCost(source, blocks);
                double share = blocks.perSecond() / all.perSecond();
                double work = whole.seconds(blocks.meanRows());
                mean += share * work;
                square += share * (work * work + blocks.variance(whole));
            }
        }
        double variance = Math.max(0, square - mean * mean);
        return mean == 0 ? 0 : waitSeconds(all, mean, variance, flow.workers().count()) / mean;
    }

    /** What all steps together spend on one of the source's blocks. */
    private Cost wholeCost(Source source, BlockStream origin) {
        double fixed = 0;
        double variance = 0;
        double perRow = 0;
        for (EtlQueue step : flow.steps()) {
            BlockStream reaching = traffic.into(QueueId.step(step.name()), source);
            double share = reaching.perSecond() / origin.perSecond();
            fixed += share * step.cost().fixedSeconds();
            variance += share * step.cost().fixedVariance();
            perRow += step.cost().secondsPerRow() * reaching.rowsPerSecond() / origin.rowsPerSecond();
        }
        return new Cost(fixed, perRow, fixed == 0 ? 0 : variance / fixed / fixed);
    }

    private static double waitSeconds(BlockStream arrivals, double service, double variance, int servers) {
        if (service == 0) {
            return 0;
        }
        return Station.ggm(arrivals.perSecond(), 1 / service, servers, arrivals.gapScv(), variance / service / service)
                .measures()
                .meanWaitingTime();
    }
}
