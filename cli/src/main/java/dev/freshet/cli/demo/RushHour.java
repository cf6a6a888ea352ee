package dev.freshet.cli.demo;

import static dev.freshet.cli.predict.AmountText.number;
import static dev.freshet.cli.predict.AmountText.time;

import dev.freshet.adsa.forecast.ForecastQuestion;
import dev.freshet.adsa.forecast.Prediction;
import dev.freshet.adsa.forecast.Predictor;
import dev.freshet.adsa.meter.FlowMeter;
import dev.freshet.adsa.meter.ModelFit;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Puts the queue model to the test. The first third of the trading warms up and the second is measured; in the last the
 * shop is busier, and what happens then is set beside what the second third foretold.
 */
public final class RushHour {
    private static final double SCALE = 1.5;

    private final FlowMeter meter;
    private final double thirdSeconds;
    private final double rowsPerSecond;
    private boolean warm;
    private @Nullable ModelFit calm;

    public RushHour(FlowMeter meter, double seconds, double rowsPerSecond) {
        this.meter = meter;
        this.thirdSeconds = seconds / 3;
        this.rowsPerSecond = rowsPerSecond;
    }

    /** Moves on to this time, and returns how many changes the shop should have made by then. */
    public double changesDue(double elapsedSeconds) {
        if (!warm && elapsedSeconds >= thirdSeconds) {
            warm = true;
            meter.startAgain();
        } else if (calm == null && elapsedSeconds >= 2 * thirdSeconds) {
            calm = meter.lastFit();
            meter.startAgain();
        }
        return rowsPerSecond * (elapsedSeconds + (SCALE - 1) * Math.max(0, elapsedSeconds - 2 * thirdSeconds));
    }

    /** To be asked once all is loaded. */
    public List<String> verdict() {
        ModelFit rush = meter.lastFit();
        if (calm == null || !calm.sawRows() || !rush.sawRows()) {
            return List.of("Too little data to set predicted beside measured; let the shop trade for longer.");
        }
        if (!calm.isSteady()) {
            return List.of(
                    "No steady state to set predicted beside measured: the shop's rows were still catching up; give more --seconds, or a lower --rate.");
        }
        // A shop that fell behind makes up for it, so neither third need have had the rate that was planned.
        double scale = rush.rowsPerSecond() / calm.rowsPerSecond();
        Prediction predicted = new Predictor(meter.plan(), calm).answer(ForecastQuestion.at(scale));
        Prediction actual = new Predictor(meter.plan(), rush).answer(ForecastQuestion.at(1));
        return List.of(
                "The rush hour at " + number(rush.rowsPerSecond()) + " rows/s, as freshet predict saw it from "
                        + number(calm.rowsPerSecond()) + " rows/s:",
                line(
                        "mean freshness",
                        time(predicted.meanFreshnessSeconds()),
                        time(actual.measured().meanFreshnessSeconds())),
                line(
                        "p99 freshness",
                        time(predicted.p99FreshnessSeconds()),
                        time(actual.measured().p99FreshnessSeconds())),
                line(
                        "rows on the way",
                        number(predicted.total().refined().rows()),
                        number(actual.total().measured().rows())),
                "Java gets faster throughout a short demo, which no model of queues foresees.");
    }

    private static String line(String figure, String predicted, String measured) {
        return String.format(Locale.ROOT, "  %-16s predicted %9s   measured %9s", figure, predicted, measured);
    }
}
