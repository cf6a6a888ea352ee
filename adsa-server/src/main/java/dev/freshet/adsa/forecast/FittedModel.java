package dev.freshet.adsa.forecast;

import dev.freshet.adsa.meter.MeterTallies;
import dev.freshet.adsa.meter.MeteredStage;
import dev.freshet.adsa.meter.TalliedFigure;
import dev.freshet.engine.flow.RegressionSums;
import dev.freshet.queueing.flow.CommitGroup;
import dev.freshet.queueing.flow.Cost;
import dev.freshet.queueing.flow.EtlQueue;
import dev.freshet.queueing.flow.Flow;
import dev.freshet.queueing.flow.Source;
import dev.freshet.queueing.flow.Workers;
import java.util.ArrayList;
import java.util.List;

/** A plan and its measurements in the queue model's terms, at any rate. {@link ModelCalibration} makes one. */
record FittedModel(
        MeterTallies measured,
        FittedSenders senders,
        List<FittedStep> steps,
        Workers workers,
        List<FittedGroup> groups,
        Delays delays) {
    /**
     * What every row spends without queueing.
     *
     * @param transitSeconds in the sender's spool and on the network
     * @param pauseSeconds in the log after its fsync: the reader's hand-off, and checkpoints
     */
    record Delays(double transitSeconds, double pauseSeconds) {}

    FittedModel with(double lingerSeconds, int workerCount) {
        Workers others = new Workers(workerCount, workers.handOffSeconds());
        return new FittedModel(measured, senders.lingering(lingerSeconds), steps, others, groups, delays);
    }

    /** The flow with all sources so many times as fast as they were measured. */
    Flow at(double scale) {
        CoreContention contention = contention(scale);
        List<Source> sources = senders.at(scale);
        List<EtlQueue> queues = new ArrayList<>();
        for (FittedStep step : steps) {
            double gain = step.gain(growth(scale));
            List<EtlQueue.Input> inputs = inputsOf(step, sources, queues).stream()
                    .map(input -> new EtlQueue.Input(input, gain))
                    .toList();
            queues.add(new EtlQueue(step.stage().name(), inputs, step.cost(growth(scale), contention)));
        }
        List<CommitGroup> commits =
                groups.stream().map(group -> group.at(scale, contention)).toList();
        Delays now = delaysAt(scale);
        return new Flow(
                sources, logCost(contention), queues, workers, commits, now.transitSeconds() + now.pauseSeconds());
    }

    Delays delaysAt(double scale) {
        double slowdown = contention(scale).onFixedCosts();
        return new Delays(slowdown * delays.transitSeconds(), slowdown * delays.pauseSeconds());
    }

    /** A block may hold several sources' rows. A filter that costs nothing then gives each source its share. */
    private List<String> inputsOf(FittedStep step, List<Source> sources, List<EtlQueue> queues) {
        MeteredStage stage = step.stage();
        if (stage.name().equals(MeteredStage.INTAKE)) {
            return sources.stream().map(Source::name).toList();
        }
        double all = steps.get(0).output().sumY();
        if (stage.isSource() && step.work().sumX() < 0.99 * all) {
            String share = "(share of " + stage.name() + ")";
            queues.add(EtlQueue.filter(share, MeteredStage.INTAKE, step.work().sumX() / all, Cost.NONE));
            return List.of(share);
        }
        return stage.inputs().isEmpty() ? List.of(MeteredStage.INTAKE) : stage.inputs();
    }

    private double growth(double scale) {
        return senders.blockRows(scale) / measured.of(TalliedFigure.BLOCK).meanX();
    }

    private CoreContention contention(double scale) {
        return new CoreContention(busyShares(1), busyShares(scale));
    }

    private CoreContention.Shares busyShares(double scale) {
        double seconds = steps.stream()
                .mapToDouble(step -> step.busySeconds(scale, growth(scale)))
                .sum();
        double loaders =
                groups.stream().mapToDouble(group -> group.rowLoad(scale)).sum();
        double busyWorkers = Math.min(workers.count(), seconds / measured.seconds());
        return new CoreContention.Shares(busyWorkers / measured.cores(), loaders / measured.cores());
    }

    private Cost logCost(CoreContention contention) {
        RegressionSums syncs = measured.of(TalliedFigure.SYNC);
        double bytesPerRow = syncs.sumX() / measured.of(TalliedFigure.BLOCK).sumX();
        return CostLine.throughSyncs(measured)
                .times(contention.onFixedCosts(), bytesPerRow)
                .cost(0);
    }
}
