package dev.freshet.adsa.forecast;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import java.time.Duration;
import java.util.Optional;

/**
 * What a prediction is asked for.
 *
 * @param scale how many times as fast as measured all sources are to be
 * @param target the mean freshness to find settings for
 */
public record ForecastQuestion(double scale, Duration outage, Optional<Duration> target) {
    public static final Duration DEFAULT_OUTAGE = Duration.ofMinutes(10);

    private static final double LEAST_SCALE = 1e-6;
    private static final double GREATEST_SCALE = 1e6;

    public ForecastQuestion {
        if (!(scale >= LEAST_SCALE && scale <= GREATEST_SCALE)) {
            throw new FreshetException(
                    Fault.USAGE, "the scale must be from 0.000001 to 1000000; 2 asks about twice the measured rate");
        }
    }

    public static ForecastQuestion at(double scale) {
        return new ForecastQuestion(scale, DEFAULT_OUTAGE, Optional.empty());
    }
}
