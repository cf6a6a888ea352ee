package dev.freshet.engine.operators.aggregate;

import static dev.freshet.records.Messages.quote;
import static java.util.concurrent.TimeUnit.MICROSECONDS;

import dev.freshet.engine.logical.Operation.TimeWindow;
import dev.freshet.engine.step.Input;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.TextFormatter;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Times;
import dev.freshet.records.type.Type;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Half-open spans of time, of which one starts at every multiple of the slide since 1970.
 *
 * <p>Starts and sizes are counted on a grid on which every day has 24 hours. For most windows that is the time itself.
 * For whole days over an instant it is the calendar of a zone, to which {@link #newGrid} leads and from which {@link
 * #bound} leads back.
 *
 * @param zone the pipeline's, in which timestamps and dates are read
 * @param latenessMicros empty if windows never close
 * @param calendar null if the grid is the time itself
 */
record WindowSpec(
        Field time,
        ZoneId zone,
        long sizeMicros,
        long slideMicros,
        OptionalLong latenessMicros,
        @Nullable ZoneId calendar) {
    static final List<String> BOUNDS = List.of("window_start", "window_end");

    static WindowSpec of(TimeWindow window, Input input) {
        Field time = input.column(window.time());
        if (!time.type().isTemporal()) {
            throw window.time()
                    .error(quote(time.name()) + " is of type " + time.type() + "; name a timestamp, instant or date");
        }
        long size = MICROSECONDS.convert(window.size());
        long slide = MICROSECONDS.convert(window.slide());
        ZoneId zone = window.zone().orElse(input.zone()).normalized();
        boolean localDays = time.type().equals(Type.INSTANT)
                && size % Times.MICROS_PER_DAY == 0
                && slide % Times.MICROS_PER_DAY == 0
                && !zone.equals(ZoneOffset.UTC);
        OptionalLong lateness =
                window.lateness().stream().mapToLong(MICROSECONDS::convert).findAny();
        return new WindowSpec(time, input.zone(), size, slide, lateness, localDays ? zone : null);
    }

    /** The written window, with a zone exactly where its calendar matters. */
    TimeWindow resolve(TimeWindow written) {
        return new TimeWindow(
                written.time(), written.size(), written.slide(), written.lateness(), Optional.ofNullable(calendar));
    }

    boolean closes() {
        return latenessMicros.isPresent();
    }

    Type boundType() {
        return time.type().equals(Type.DATE) ? Type.TIMESTAMP : time.type();
    }

    long timeMicros(Column times, int row) {
        return times.getLong(row) * (time.type().kind() == Type.Kind.DATE ? Times.MICROS_PER_DAY : 1);
    }

    /** The value that the time column would have at an instant. */
    long timeAt(long instantMicros) {
        return time.type().equals(Type.INSTANT)
                ? instantMicros
                : Times.truncatedMicros(LocalDateTime.ofInstant(Times.instant(instantMicros), zone)
                        .toInstant(ZoneOffset.UTC));
    }

    /** Gives a time's place on the grid. It is for one thread. */
    LongUnaryOperator newGrid() {
        return calendar == null ? LongUnaryOperator.identity() : new LocalDays(calendar);
    }

    /** The time at which a window starts or ends, given that place on the grid. */
    long bound(long place) {
        return calendar == null ? place : LocalDays.midnight(place, calendar);
    }

    /** The start of the first window that holds this place on the grid. */
    long firstStart(long place) {
        return lastStart(place - sizeMicros) + slideMicros;
    }

    long lastStart(long place) {
        return place - Math.floorMod(place, slideMicros);
    }

    /** Whether the windows from the first start to the last lie in the years 1 to 9999, in any zone that they need. */
    boolean fit(long firstStart, long lastStart) {
        long margin = calendar == null ? 0 : Times.MICROS_PER_DAY;
        return firstStart >= Times.MIN_MICROS + margin && lastStart + sizeMicros <= Times.MAX_MICROS - margin;
    }

    /** The window with this start, for a message. */
    String describe(long start) {
        return "the window from " + format(bound(start)) + " to " + format(bound(start + sizeMicros));
    }

    String format(long micros) {
        return TextFormatter.format(Column.ofLongs(boundType(), new long[] {micros}, null), 0);
    }
}
