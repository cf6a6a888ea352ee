package dev.freshet.adsa.forecast;

import dev.freshet.adsa.meter.MeterTallies;
import dev.freshet.adsa.meter.MeteredStage;
import dev.freshet.adsa.meter.TalliedFigure;
import dev.freshet.engine.flow.RegressionSums;
import dev.freshet.queueing.flow.Cost;

/** What one of the engine's tasks costs and gives out, where blocks are {@code growth} times as large as they were. */
record FittedStep(MeteredStage stage, RegressionSums work, RegressionSums output, CostLine line, double variance) {
    static FittedStep of(MeteredStage stage, MeterTallies measured) {
        RegressionSums work = measured.of(TalliedFigure.WORK, stage.name());
        CostLine line = CostLine.throughBlocks(measured, stage.name());
        return new FittedStep(stage, work, measured.of(TalliedFigure.OUTPUT, stage.name()), line, line.variance());
    }

    FittedStep with(double varianceFactor) {
        return new FittedStep(stage, work, output, line, varianceFactor * line.variance());
    }

    /** Its variance comes from rare stalls. They come in proportion to the work, and last longer on busy cores. */
    Cost cost(double growth, CoreContention contention) {
        double longer = work.meanY() == 0 ? 0 : line.seconds(growth * work.meanX()) / work.meanY();
        double slowdown = contention.onFixedCosts();
        return line.times(slowdown, contention.onAStepsRow()).cost(longer * variance * slowdown * slowdown);
    }

    /** The time that it would have kept workers busy, had rows come {@code scale} times as fast. */
    double busySeconds(double scale, double growth) {
        return work.count() * scale / growth * line.seconds(growth * work.meanX());
    }

    /**
     * A filter's output grows with its block, and that of an aggregate with few groups does not grow at all. The way in
     * which it followed the size of the measured blocks tells where between the two a step lies.
     */
    double gain(double growth) {
        if (MeteredStage.isOutlet(stage.name())) {
            return stage.inputs().isEmpty() ? 0 : 1;
        } else if (output.yPerX() == 0 || Double.isInfinite(output.slopeError())) {
            return output.yPerX();
        }
        double elasticity = (output.slope() + 2 * output.slopeError()) / output.yPerX();
        return output.yPerX() * Math.pow(growth, Math.max(0, Math.min(1, elasticity)) - 1);
    }
}
