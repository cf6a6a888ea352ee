package dev.freshet.adsa.forecast;

import dev.freshet.adsa.forecast.Prediction.Tuning;
import dev.freshet.queueing.flow.Flow;
import dev.freshet.queueing.flow.Forecast;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** Searches the senders' linger, which sets the size of blocks, and the number of workers. */
final class SettingsTuner {
    private static final double[] LINGER_MILLIS = {5_000, 2_000, 1_000, 500, 200, 100, 50, 20, 10, 5, 2, 1, 0.5};

    private SettingsTuner() {}

    /** Fewer workers and larger blocks cost less, so it tries those first. */
    static Tuning tune(FittedModel model, double scale, double targetSeconds, int mostWorkers) {
        List<Tuning> misses = new ArrayList<>();
        // A step runs on one worker at a time, so more workers than steps would idle.
        for (int workers = 1; workers <= Math.min(mostWorkers, model.steps().size()); workers++) {
            for (double millis : LINGER_MILLIS) {
                FittedModel tuned = model.with(millis / 1e3, workers);
                double seconds = stalestSeconds(tuned.at(scale));
                Tuning tuning = new Tuning(
                        targetSeconds,
                        seconds <= targetSeconds,
                        workers,
                        millis / 1e3,
                        tuned.senders().blockRows(scale),
                        Prediction.bounded(seconds));
                if (tuning.met()) {
                    return tuning;
                }
                misses.add(tuning);
            }
        }
        return misses.stream()
                .min(Comparator.comparingDouble(
                        miss -> Objects.requireNonNullElse(miss.meanFreshnessSeconds(), Double.POSITIVE_INFINITY)))
                .orElseThrow();
    }

    /** The mean over all groups would not do: it improves when larger blocks merely leave a slow group fewer rows. */
    private static double stalestSeconds(Flow flow) {
        Forecast forecast = Forecast.of(flow);
        return forecast.overloaded().isEmpty()
                ? flow.groups().stream()
                        .mapToDouble(forecast::freshnessSeconds)
                        .max()
                        .orElseThrow()
                : Double.POSITIVE_INFINITY;
    }
}
