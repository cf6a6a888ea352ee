package dev.freshet.adsa.forecast;

import dev.freshet.adsa.meter.MeterTallies;
import dev.freshet.adsa.meter.MeteredStage;
import dev.freshet.adsa.meter.ModelFit;
import dev.freshet.adsa.meter.TalliedFigure;
import dev.freshet.engine.flow.RegressionSums;
import dev.freshet.engine.plan.Plan;
import dev.freshet.queueing.flow.EtlQueue;
import dev.freshet.queueing.flow.Flow;
import dev.freshet.queueing.flow.Forecast;
import dev.freshet.queueing.flow.QueueId;
import dev.freshet.queueing.flow.Workers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;

/**
 * Fits the parameters that nothing measures directly, from what the others leave unexplained at the measured rate.
 *
 * <p>Slow blocks and commits come in runs, which lengthens waits by more than their variance says. So the variances
 * that the model gets are those of independent times that would give the waits that were measured, up to a multiple of
 * the variance that was seen.
 */
final class ModelCalibration {

    private static final double GREATEST_VARIANCE_FACTOR = 256;
    private static final int BISECTIONS = 12;

    private final MeterTallies measured;
    private final FittedModel bare;

    private ModelCalibration(Plan plan, MeterTallies measured) {
        this.measured = measured;
        this.bare = new FittedModel(
                measured,
                FittedSenders.of(measured),
                MeteredStage.of(plan).stream()
                        .map(stage -> FittedStep.of(stage, measured))
                        .toList(),
                new Workers(plan.pipeline().engine().workers(), 0),
                plan.pipeline().groups().stream()
                        .map(group -> FittedGroup.of(group, measured))
                        .toList(),
                new FittedModel.Delays(0, 0));
    }

    static FittedModel of(Plan plan, ModelFit fit) {
        ModelCalibration calibration = new ModelCalibration(plan, fit.tallies());
        if (fit.tallies().showBacklog()) {
            return calibration.bare;
        }
        return fit.isTunedAs(plan) ? calibration.model() : calibration.retuned();
    }

    /** Waits under other settings say nothing of stalls, so times are taken to be independent. */
    private FittedModel retuned() {
        Workers workers = new Workers(bare.workers().count(), handOffSeconds());
        List<FittedGroup> groups = bare.groups().stream()
                .map(group -> group.with(stallIfIndependent(group)))
                .toList();
        return new FittedModel(measured, bare.senders(), bare.steps(), workers, groups, delays());
    }

    private FittedModel model() {
        Workers workers = new Workers(bare.workers().count(), handOffSeconds());
        double inEngine = bare.groups().stream()
                .mapToDouble(group ->
                        measured.of(TalliedFigure.IN_ENGINE, group.name()).weightedY())
                .sum();
        double factor = solve(
                tried -> secondsInEngine(
                        with(steps(tried), workers, bare.groups()).at(1)),
                inEngine,
                GREATEST_VARIANCE_FACTOR);
        List<FittedGroup> groups = bare.groups().stream().map(this::stalling).toList();
        return new FittedModel(measured, bare.senders(), steps(factor), workers, groups, delays());
    }

    private FittedModel.Delays delays() {
        Flow flow = bare.at(1);
        Forecast forecast = Forecast.of(flow);
        double batching =
                seconds(forecast, QueueId.batcher(flow.sources().get(0).name()));
        return new FittedModel.Delays(
                Math.max(0, measured.of(TalliedFigure.AT_SENDER).weightedY() - batching),
                Math.max(0, measured.of(TalliedFigure.IN_LOG).weightedY() - seconds(forecast, QueueId.LOG)));
    }

    /** The least that rows waited at any step. */
    private double handOffSeconds() {
        return bare.steps().stream()
                .skip(1)
                .filter(step -> step.work().sumX() > 0)
                .mapToDouble(step -> {
                    RegressionSums work = step.work();
                    double rowSeconds = measured.of(
                                    TalliedFigure.AT_STEP, step.stage().name())
                            .sumY();
                    return Math.max(0, rowSeconds - work.sumXy()) / work.sumX();
                })
                .min()
                .orElse(0);
    }

    private FittedGroup stalling(FittedGroup group) {
        DoubleUnaryOperator wait = tried -> seconds(
                Forecast.of(with(bare.steps(), bare.workers(), List.of(group.with(tried)))
                        .at(1)),
                QueueId.group(group.name()));
        double waited = measured.of(TalliedFigure.IN_LOADER, group.name()).weightedY();
        return group.with(solve(wait, waited, GREATEST_VARIANCE_FACTOR * stallIfIndependent(group)));
    }

    private double stallIfIndependent(FittedGroup group) {
        double rowSeconds = group.line().secondsPerRow()
                * measured.of(TalliedFigure.COMMIT, group.name()).meanX();
        return rowSeconds == 0 ? 0 : group.line().variance() / rowSeconds;
    }

    private List<FittedStep> steps(double varianceFactor) {
        return bare.steps().stream().map(step -> step.with(varianceFactor)).toList();
    }

    private FittedModel with(List<FittedStep> steps, Workers workers, List<FittedGroup> groups) {
        return new FittedModel(measured, bare.senders(), steps, workers, groups, bare.delays());
    }

    /** Along the longest path to each group, added up over the groups. */
    private static double secondsInEngine(Flow flow) {
        Forecast forecast = Forecast.of(flow);
        Map<String, Double> through = new HashMap<>();
        for (EtlQueue step : flow.steps()) {
            double before = step.inputs().stream()
                    .mapToDouble(input -> through.getOrDefault(input.from(), 0.0))
                    .max()
                    .orElseThrow();
            through.put(step.name(), before + seconds(forecast, QueueId.step(step.name())));
        }
        return flow.groups().stream()
                .mapToDouble(group -> through.getOrDefault(MeteredStage.outletOf(group.name()), 0.0))
                .sum();
    }

    /** Where a rising function reaches a value, or else the nearer end. It bisects a root, to be finest near zero. */
    private static double solve(DoubleUnaryOperator rising, double wanted, double greatest) {
        double below = 0;
        double above = Math.sqrt(greatest);
        for (int i = 0; i < BISECTIONS; i++) {
            double middle = (below + above) / 2;
            if (rising.applyAsDouble(middle * middle) < wanted) {
                below = middle;
            } else {
                above = middle;
            }
        }
        return below * below;
    }

    private static double seconds(Forecast forecast, QueueId queue) {
        return forecast.queue(queue).refined().meanSeconds();
    }
}
