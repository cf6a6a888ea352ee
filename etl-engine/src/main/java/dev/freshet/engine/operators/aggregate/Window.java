package dev.freshet.engine.operators.aggregate;

import static dev.freshet.records.Messages.quote;

import dev.freshet.engine.step.Input;
import dev.freshet.pipeline.Form;
import dev.freshet.pipeline.Pipeline;
import dev.freshet.pipeline.Setting;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.TextFormatter;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Times;
import dev.freshet.records.type.Type;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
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
record Window(
        Field time,
        ZoneId zone,
        long sizeMicros,
        long slideMicros,
        OptionalLong latenessMicros,
        @Nullable ZoneId calendar) {
    static final List<String> BOUNDS = List.of("window_start", "window_end");

    /** Each row is added to every window that it lies in. */
    static final int MOST_PER_ROW = 1_440;

    static final Form FORM = Form.keys()
            .required("time", Form.text(), "A timestamp, instant or date column.")
            .required("size", Form.duration(), "The length of a window.")
            .optional("slide", Form.duration(), "The time between starts; by default the size.")
            .optional("lateness", Form.duration(), "How long a window stays open after its end; by default for ever.")
            .optional(
                    "timezone",
                    Form.textSuchAs("UTC", "Europe/Berlin"),
                    "Whose midnight starts a window of whole days over an instant; by default the pipeline's.");

    static Window read(Setting settings, Input input) {
        Field time = input.column(settings.get("time"));
        if (!time.type().isTemporal()) {
            throw settings.get("time")
                    .error(quote(time.name()) + " is of type " + time.type() + "; name a timestamp, instant or date");
        }
        Setting slideSetting = settings.find("slide").orElse(settings.get("size"));
        long size = positiveMicros(settings.get("size"));
        long slide = positiveMicros(slideSetting);
        if (slide > size) {
            throw slideSetting.error("rows would fall between the windows; the slide can be at most the size");
        } else if (size > slide * MOST_PER_ROW) {
            throw slideSetting.error("a row would lie in more than " + MOST_PER_ROW + " windows; lengthen the slide");
        }
        ZoneId zone = settings.find("timezone")
                .map(Pipeline::zoneOf)
                .orElse(input.zone())
                .normalized();
        boolean localDays = time.type().equals(Type.INSTANT)
                && size % Times.MICROS_PER_DAY == 0
                && slide % Times.MICROS_PER_DAY == 0
                && !zone.equals(ZoneOffset.UTC);
        OptionalLong lateness =
                settings.find("lateness").stream().mapToLong(Window::micros).findAny();
        return new Window(time, input.zone(), size, slide, lateness, localDays ? zone : null);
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

    /** It goes into stored fingerprints. */
    @Override
    public String toString() {
        return "window " + time.name() + " size " + seconds(sizeMicros) + " slide " + seconds(slideMicros)
                + (closes() ? " lateness " + seconds(latenessMicros.getAsLong()) : "")
                + (calendar == null ? "" : " in " + calendar);
    }

    private static String seconds(long micros) {
        return BigDecimal.valueOf(micros, 6).stripTrailingZeros().toPlainString() + "s";
    }

    private static long positiveMicros(Setting duration) {
        long micros = micros(duration);
        if (micros == 0) {
            throw duration.error("give a duration above zero, such as 1m");
        }
        return micros;
    }

    private static long micros(Setting duration) {
        return TimeUnit.MICROSECONDS.convert(duration.duration());
    }
}
