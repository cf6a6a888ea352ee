package dev.freshet.engine.operators.aggregate;

import static dev.freshet.records.Messages.quote;

import dev.freshet.engine.step.Input;
import dev.freshet.pipeline.Form;
import dev.freshet.pipeline.Setting;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.pack.TextFormatter;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Times;
import dev.freshet.records.type.Type;
import java.math.BigDecimal;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Half-open spans of time, of which one starts at every multiple of the slide since 1970. */
record Window(Field time, long sizeMicros, long slideMicros, long latenessMicros) {
    static final List<String> BOUNDS = List.of("window_start", "window_end");

    /** Each row is added to every window that it lies in. */
    static final int MOST_PER_ROW = 1_440;

    static final Form FORM = Form.keys()
            .required("time", Form.text(), "A timestamp, instant or date column.")
            .required("size", Form.duration(), "The length of a window.")
            .optional("slide", Form.duration(), "The time between starts; by default the size.")
            .optional("lateness", Form.duration(), "How long a window stays open after its end.");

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
        return new Window(
                time, size, slide, settings.find("lateness").map(Window::micros).orElse(0L));
    }

    Type boundType() {
        return time.type().equals(Type.DATE) ? Type.TIMESTAMP : time.type();
    }

    long timeMicros(Column times, int row) {
        return times.getLong(row) * (time.type().kind() == Type.Kind.DATE ? Times.MICROS_PER_DAY : 1);
    }

    /** The start of the first window that holds this time. */
    long firstStart(long micros) {
        return lastStart(micros - sizeMicros) + slideMicros;
    }

    long lastStart(long micros) {
        return micros - Math.floorMod(micros, slideMicros);
    }

    /** The start of the first window that is open when the event clock shows this time. */
    long firstOpenStart(long clockMicros) {
        return firstStart(clockMicros - latenessMicros);
    }

    /** The window with this start, for a message. */
    String describe(long start) {
        ColumnBuilder bounds = new ColumnBuilder(boundType(), 2);
        bounds.putLong(start);
        bounds.putLong(start + sizeMicros);
        Column column = bounds.build();
        return "the window from " + TextFormatter.format(column, 0) + " to " + TextFormatter.format(column, 1);
    }

    @Override
    public String toString() {
        return "window " + time.name() + " size " + seconds(sizeMicros) + " slide " + seconds(slideMicros)
                + " lateness " + seconds(latenessMicros);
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
