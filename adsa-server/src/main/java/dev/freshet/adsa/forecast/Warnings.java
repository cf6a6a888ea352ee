package dev.freshet.adsa.forecast;

import dev.freshet.adsa.forecast.Prediction.Warning;
import dev.freshet.queueing.flow.QueueId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The reasons to trust a prediction less. */
final class Warnings {
    /** How far outside the rates that were seen a rate may lie, as a factor, and still count as seen. */
    private static final double MARGIN = 1.1;
    /** The accuracy was measured up to this share of capacity. */
    private static final double HIGHEST_TESTED_LOAD = 0.7;

    private final List<Warning> warnings = new ArrayList<>();

    private Warnings() {}

    static List<Warning> about(Fit fit, double scale, QueueId bottleneck, double load) {
        Warnings all = new Warnings();
        all.checkAmount(fit, bottleneck);
        all.checkRange(fit, scale, load);
        all.checkArrivals(fit.tallies());
        return List.copyOf(all.warnings);
    }

    private void checkAmount(Fit fit, QueueId bottleneck) {
        Tallies measured = fit.tallies();
        if (!fit.hasEnough()) {
            add(
                    "too_little_data",
                    "too little data: %.1f s and %,d commits, where a fit needs %d s and %d; let rows flow for longer",
                    measured.seconds(),
                    measured.commits(),
                    Fit.ENOUGH_SECONDS,
                    Fit.ENOUGH_COMMITS);
        } else if (!costAt(bottleneck, measured).isClear()) {
            add(
                    "too_little_data",
                    "too little data on the cost of a row at the bottleneck, whose batches were all alike;"
                            + " the capacity is a guess, so measure at a higher rate");
        }
    }

    private void checkRange(Fit fit, double scale, double load) {
        double rate = scale * fit.rowsPerSecond();
        double slowest = Math.min(fit.rowsPerSecond(), (double) fit.range().slowestRate());
        double fastest = Math.max(fit.rowsPerSecond(), (double) fit.range().fastestRate());
        if (rate > fastest * MARGIN || rate < slowest / MARGIN) {
            add(
                    "extrapolating",
                    "extrapolating to %,.0f rows/s from the %,.0f to %,.0f that were seen",
                    rate,
                    slowest,
                    fastest);
        }
        if (load > HIGHEST_TESTED_LOAD && load < 1) {
            add("near_capacity", "at %.0f%% of capacity, a small error in it is a large one in freshness", 100 * load);
        }
    }

    private void checkArrivals(Tallies measured) {
        if (measured.showBacklog()) {
            add("backlog", "rows came faster than they were loaded, as files do; the measured times are a backlog's");
        }
        if (!Senders.areTimed(measured)) {
            add(
                    "untimed_rows",
                    "rows carry no recent source time, so measured freshness counts from the log;"
                            + " the senders' batching is inferred from their blocks");
        }
    }

    private static Line costAt(QueueId queue, Tallies measured) {
        return switch (queue.kind()) {
            case GROUP -> Line.throughCommits(measured, queue.name());
            case STEP -> Line.throughBlocks(measured, queue.name());
            case WORKERS -> Line.throughBlocks(measured, Stage.INTAKE);
            case BATCHER, SPOOL, LOG -> Line.through(measured.of(Figure.SYNC));
        };
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private void add(String kind, String format, Object... figures) {
        warnings.add(new Warning(kind, String.format(Locale.ROOT, format, figures)));
    }
}
