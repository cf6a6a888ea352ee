package dev.freshet.adsa.forecast;

import static dev.freshet.adsa.forecast.Prediction.bounded;

import dev.freshet.adsa.forecast.Prediction.Warning;
import dev.freshet.adsa.meter.ModelFit;
import dev.freshet.engine.plan.Plan;
import dev.freshet.queueing.flow.Flow;
import dev.freshet.queueing.flow.Forecast;
import dev.freshet.queueing.flow.QueueId;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;

/** Answers questions about a plan from its fit. One thread at a time may use it. */
public final class Predictor {
    public static final String NOTHING_MEASURED = "too little data: no row of this version of the pipeline has been"
            + " measured on its way to the warehouse; let some flow, or give predict sample files as SOURCE=FILE";

    private static final double LEAST_SCALE = 1e-9;
    private static final double BOUNDLESS_SCALE = 1e12;
    private static final double PRECISION = 1.001;

    private final Plan plan;
    private final ModelFit fit;
    private final FittedModel model;
    private final List<Warning> doubts;

    public Predictor(Plan plan, ModelFit fit) {
        this(plan, fit, List.of());
    }

    /** @param doubts what is known to be wrong with the way in which the fit was measured */
    public Predictor(Plan plan, ModelFit fit, List<Warning> doubts) {
        if (!fit.sawRows()) {
            throw new FreshetException(Fault.INPUT, NOTHING_MEASURED);
        }
        this.plan = plan;
        this.fit = fit;
        this.model = ModelCalibration.of(plan, fit);
        this.doubts = List.copyOf(doubts);
    }

    public Prediction answer(ForecastQuestion question) {
        return answer(question, true);
    }

    /** The tail, which is the 99th percentile, takes a simulation, and so nearly all of the time. */
    Prediction answer(ForecastQuestion question, boolean withTail) {
        double scale = question.scale();
        Flow flow = model.at(scale);
        Forecast forecast = Forecast.of(flow);
        QueueTable table = new QueueTable(model, scale, flow, forecast);
        double limit = highestScale();
        QueueId bottleneck =
                Forecast.of(model.at(Math.min(limit, BOUNDLESS_SCALE))).busiest();
        double load = scale / limit;
        boolean overloaded = !forecast.overloaded().isEmpty();
        double outage = seconds(question.outage());
        int mostWorkers =
                Math.max(plan.pipeline().engine().workers(), fit.tallies().cores());
        return new Prediction(
                scale,
                flow.rowsPerSecond(),
                basis(),
                table.queues(),
                table.total(load),
                describe(bottleneck),
                bounded(limit * fit.rowsPerSecond()),
                load,
                overloaded,
                overloaded ? null : bounded(forecast.refined().meanSeconds()),
                overloaded || !withTail
                        ? null
                        : bounded(p99Seconds(flow, forecast.refined().meanSeconds(), basis())),
                table.groups(),
                outage,
                bounded(forecast.catchUpSeconds(outage)),
                question.target()
                        .map(target -> SettingsTuner.tune(model, scale, seconds(target), mostWorkers))
                        .orElse(null),
                Stream.concat(doubts.stream(), ForecastWarnings.about(plan, fit, scale, bottleneck, limit).stream())
                        .toList());
    }

    private Prediction.Basis basis() {
        return new Prediction.Basis(
                fit.takenAt().truncatedTo(ChronoUnit.SECONDS).toString(),
                fit.tallies().seconds(),
                fit.tallies().commits(),
                fit.rowsPerSecond(),
                fit.meanAgeSeconds(),
                fit.tallies().p99AgeSeconds());
    }

    /** By bisection, since gains and costs change with the rate. */
    private double highestScale() {
        double below = LEAST_SCALE;
        double above = 1;
        while (keepsUp(above)) {
            if (above > BOUNDLESS_SCALE) {
                return Double.POSITIVE_INFINITY;
            }
            below = above;
            above *= 4;
        }
        while (above > below * PRECISION) {
            double middle = Math.sqrt(below * above);
            if (keepsUp(middle)) {
                below = middle;
            } else {
                above = middle;
            }
        }
        return above;
    }

    private boolean keepsUp(double scale) {
        return Forecast.of(model.at(scale)).overloaded().isEmpty();
    }

    /** The simulator says how the tail changes with the rate, and the measurement how long it is. */
    private double p99Seconds(Flow flow, double meanSeconds, Prediction.Basis measured) {
        boolean steady = !fit.tallies().showBacklog() && fit.isTunedAs(plan) && measured.meanFreshnessSeconds() > 0;
        double correction = steady
                ? measured.p99FreshnessSeconds()
                        / measured.meanFreshnessSeconds()
                        / FreshnessTail.p99OverMean(model.at(1))
                : 1;
        return meanSeconds * Math.max(1, correction * FreshnessTail.p99OverMean(flow));
    }

    private static String describe(QueueId queue) {
        return switch (queue.kind()) {
            case GROUP -> "group " + queue.name();
            case STEP -> "step " + queue.name();
            case BATCHER, SPOOL -> "senders";
            case LOG, WORKERS -> queue.name();
        };
    }

    private static double seconds(Duration duration) {
        return duration.toSeconds() + duration.toNanosPart() / 1e9;
    }
}
