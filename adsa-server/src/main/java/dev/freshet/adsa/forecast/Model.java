package dev.freshet.adsa.forecast;

import dev.freshet.queueing.flow.CommitGroup;
import dev.freshet.queueing.flow.Cost;
import dev.freshet.queueing.flow.EtlQueue;
import dev.freshet.queueing.flow.Flow;
import dev.freshet.queueing.flow.Source;
import dev.freshet.queueing.flow.Workers;
import java.util.ArrayList;
import java.util.List;

/** A plan and its measurements in the queue model's terms, at any rate. {@link Calibration} makes one. */
record Model(
        Tallies measured,
        Senders senders,
        List<FittedStep> steps,
        Workers workers,
        List<FittedGroup> groups,
        Delays delays) {
    private static final int CORES = Runtime.getRuntime().availableProcessors();

    /**
     * What every row spends without queueing.
     *
     * @param transitSeconds in the sender's spool and on the network
     * @param pauseSeconds in the log after its fsync: the reader's hand-off, and checkpoints
     */
    record Delays(double transitSeconds, double pauseSeconds) {}

    Model with(double lingerSeconds, int workerCount) {
        Workers others = new Workers(workerCount, workers.handOffSeconds());
        return new Model(measured, senders.lingering(lingerSeconds), steps, others, groups, delays);
    }

    /** The flow with all sources so many times as fast as they were measured. */
    Flow at(double scale) {
        List<Source> sources = senders.at(scale);
        List<EtlQueue> queues = new ArrayList<>();
        for (FittedStep step : steps) {
            double gain = step.gain(growth(scale));
            List<EtlQueue.Input> inputs = inputsOf(step, sources, queues).stream()
                    .map(input -> new EtlQueue.Input(input, gain))
                    .toList();
            queues.add(new EtlQueue(step.stage().name(), inputs, step.cost(growth(scale))));
        }
        double slowdown = slowdown(scale);
        List<CommitGroup> commits =
                groups.stream().map(group -> group.at(scale, slowdown)).toList();
        Delays now = delaysAt(scale);
        return new Flow(
                sources, logCost(slowdown), queues, workers, commits, now.transitSeconds() + now.pauseSeconds());
    }

    Delays delaysAt(double scale) {
        return new Delays(slowdown(scale) * delays.transitSeconds(), slowdown(scale) * delays.pauseSeconds());
    }

    /** A block may hold several sources' rows. A filter that costs nothing then gives each source its share. */
    private List<String> inputsOf(FittedStep step, List<Source> sources, List<EtlQueue> queues) {
        Stage stage = step.stage();
        if (stage.name().equals(Stage.INTAKE)) {
            return sources.stream().map(Source::name).toList();
        }
        double all = steps.get(0).output().sumY();
        if (stage.isSource() && step.work().sumX() < 0.99 * all) {
            String share = "(share of " + stage.name() + ")";
            queues.add(EtlQueue.filter(share, Stage.INTAKE, step.work().sumX() / all, Cost.NONE));
            return List.of(share);
        }
        return stage.inputs().isEmpty() ? List.of(Stage.INTAKE) : stage.inputs();
    }

    private double growth(double scale) {
        return senders.blockRows(scale) / measured.of(Figure.BLOCK).meanX();
    }

    /** The log, the loaders and often the database share the workers' cores, and go at half speed on one that is taken. */
    private double slowdown(double scale) {
        double busyThen = steps.stream().mapToDouble(step -> step.work().sumY()).sum();
        double busy = steps.stream()
                .mapToDouble(step -> step.busySeconds(scale, growth(scale)))
                .sum();
        return (1 + shareOfCores(busy)) / (1 + shareOfCores(busyThen));
    }

    private double shareOfCores(double busySeconds) {
        return Math.min(1, Math.min(workers.count(), busySeconds / measured.seconds()) / CORES);
    }

    private Cost logCost(double slowdown) {
        Line byBytes = Line.through(measured.of(Figure.SYNC));
        double bytesPerRow =
                measured.of(Figure.SYNC).sumX() / measured.of(Figure.BLOCK).sumX();
        return new Line(byBytes.fixedSeconds(), byBytes.secondsPerRow() * bytesPerRow, 0, byBytes.isClear())
                .cost(slowdown, 0);
    }
}
