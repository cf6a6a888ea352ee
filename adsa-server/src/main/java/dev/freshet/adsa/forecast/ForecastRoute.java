package dev.freshet.adsa.forecast;

import dev.freshet.adsa.meter.FitKeeper;
import dev.freshet.adsa.meter.ModelFit;
import dev.freshet.pipeline.Units;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import dev.freshet.transport.http.HttpRefusal;
import dev.freshet.transport.http.HttpReply;
import dev.freshet.transport.http.HttpRoute;
import dev.freshet.transport.http.RouteRequest;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;

/** {@code GET /api/forecast?scale=2&outage=10m&target=50ms}: a {@link Prediction}, or 409 until rows have been seen. */
public final class ForecastRoute {
    private static final String PATH = "/api/forecast";

    private ForecastRoute() {}

    public static HttpRoute of(Supplier<FitKeeper> fits) {
        return HttpRoute.get(PATH, request -> answer(request, fits.get()));
    }

    /** The path and query that put this question. */
    public static String asking(ForecastQuestion question) {
        return PATH + "?scale=" + question.scale() + "&outage=" + spelt(question.outage())
                + question.target().map(target -> "&target=" + spelt(target)).orElse("");
    }

    private static String spelt(Duration duration) {
        return TimeUnit.MICROSECONDS.convert(duration) + "us";
    }

    private static HttpReply answer(RouteRequest request, FitKeeper fits) throws HttpRefusal {
        ForecastQuestion question = new ForecastQuestion(
                parameter(request, "scale", Double::valueOf, "2").orElse(1.0),
                parameter(request, "outage", Units::duration, "10m").orElse(ForecastQuestion.DEFAULT_OUTAGE),
                parameter(request, "target", Units::duration, "50ms"));
        boolean withTail = !request.parameter("p99").equals(Optional.of("no"));
        ModelFit fit = fits.best();
        if (!fit.sawRows()) {
            throw new HttpRefusal(409, Predictor.NOTHING_MEASURED);
        }
        return HttpReply.json(new Predictor(fits.meter().plan(), fit).answer(question, withTail));
    }

    private static <T> Optional<T> parameter(
            RouteRequest request, String name, Function<String, T> parser, String example) {
        return request.parameter(name).map(text -> {
            try {
                return parser.apply(text);
            } catch (IllegalArgumentException e) {
                throw new FreshetException(
                        Fault.USAGE, "write " + name + " as in " + example + ", not " + Messages.quote(text), e);
            }
        });
    }
}
