package dev.freshet.adsa.forecast;

import dev.freshet.adsa.forecast.Prediction.Warning;
import dev.freshet.adsa.meter.MeterTallies;
import dev.freshet.adsa.meter.MeteredStage;
import dev.freshet.adsa.meter.ModelFit;
import dev.freshet.engine.plan.Plan;
import dev.freshet.queueing.flow.QueueId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The reasons to trust a prediction less. */
final class ForecastWarnings {
    /** How far outside the rates that were seen a rate may lie, as a factor, and still count as seen. */
    private static final double MARGIN = 1.1;
    /** A single second further than this factor from the mean rate is too little of a fit to vouch for its own. */
    private static final double REACH = 3;
    /** As a multiple of the measured rate. Beyond it, rows are too small a part of the measured costs. */
    private static final double FURTHEST_CAPACITY = 5;
    /** The accuracy was measured up to this share of capacity. */
    private static final double HIGHEST_TESTED_LOAD = 0.7;

    private final List<Warning> warnings = new ArrayList<>();

    private ForecastWarnings() {}

    /** @param highestScale the one at which the bottleneck is full */
    static List<Warning> about(Plan plan, ModelFit fit, double scale, QueueId bottleneck, double highestScale) {
        ForecastWarnings all = new ForecastWarnings();
        all.checkAmount(fit, bottleneck);
        all.checkRange(fit, scale);
        all.checkCapacity(scale, highestScale);
        all.checkTuning(plan, fit);
        all.checkArrivals(fit.tallies());
        return List.copyOf(all.warnings);
    }

    private void checkAmount(ModelFit fit, QueueId bottleneck) {
        MeterTallies measured = fit.tallies();
        if (!fit.hasEnough()) {
            add(
                    "too_little_data",
                    "too little data: %.1f s and %,d commits, where a fit needs %d s and %d; let rows flow for longer",
                    measured.seconds(),
                    measured.commits(),
                    ModelFit.ENOUGH_SECONDS,
                    ModelFit.ENOUGH_COMMITS);
        } else if (!costAt(bottleneck, measured).isClear()) {
            add(
                    "too_little_data",
                    "too little data on the cost of a row at the bottleneck, whose batches were all alike;"
                            + " the capacity is a guess, so measure at a higher rate");
        }
    }

    private void checkRange(ModelFit fit, double scale) {
        double mean = fit.rowsPerSecond();
        double rate = scale * mean;
        double slowest =
                Math.max(mean / REACH, Math.min(mean, (double) fit.range().slowestRate()));
        double fastest =
                Math.min(mean * REACH, Math.max(mean, (double) fit.range().fastestRate()));
        if (rate > fastest * MARGIN || rate < slowest / MARGIN) {
            add(
                    "extrapolating",
                    "extrapolating to %,.0f rows/s from the %,.0f to %,.0f that the fit covers",
                    rate,
                    slowest,
                    fastest);
        }
    }

    private void checkCapacity(double scale, double highestScale) {
        double load = scale / highestScale;
        if (highestScale > FURTHEST_CAPACITY && Double.isFinite(highestScale)) {
            add(
                    "distant_capacity",
                    "the capacity is %,.0f times the measured rate, so it and the bottleneck are rough, and it is"
                            + " most often too low; measure at a higher rate",
                    highestScale);
        }
        if (load > HIGHEST_TESTED_LOAD && load < 1) {
            add("near_capacity", "at %.0f%% of capacity, a small error in it is a large one in freshness", 100 * load);
        }
    }

    private void checkTuning(Plan plan, ModelFit fit) {
        if (!fit.isTunedAs(plan)) {
            add(
                    "other_tuning",
                    "the measured times are of a run with another every, max_rows or workers (a trial or a load"
                            + " ignores every); the models take only its costs, and leave stalls out");
        }
    }

    private void checkArrivals(MeterTallies measured) {
        if (measured.showBacklog()) {
            add("backlog", "rows came faster than they were loaded, as files do; the measured times are a backlog's");
        }
        if (!FittedSenders.areTimed(measured)) {
            add(
                    "untimed_rows",
                    "rows carry no recent source time, so measured freshness counts from the log;"
                            + " the senders' batching is inferred from their blocks");
        }
    }

    private static CostLine costAt(QueueId queue, MeterTallies measured) {
        return switch (queue.kind()) {
            case GROUP -> CostLine.throughCommits(measured, queue.name());
            case STEP -> CostLine.throughBlocks(measured, queue.name());
            case WORKERS -> CostLine.throughBlocks(measured, MeteredStage.INTAKE);
            case BATCHER, SPOOL, LOG -> CostLine.throughSyncs(measured);
        };
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private void add(String kind, String format, Object... figures) {
        warnings.add(new Warning(kind, String.format(Locale.ROOT, format, figures)));
    }
}
