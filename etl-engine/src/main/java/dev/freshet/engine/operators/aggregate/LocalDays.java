package dev.freshet.engine.operators.aggregate;

import dev.freshet.records.type.Times;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.function.LongUnaryOperator;

/**
 * Finds the day of a zone's calendar in which an instant lies, and gives its start as if every day had 24 hours. It
 * remembers the last day, which is nearly always the next row's too.
 */
final class LocalDays implements LongUnaryOperator {
    private final ZoneId zone;
    private long day;
    private long fromMicros;
    private long untilMicros;

    LocalDays(ZoneId zone) {
        this.zone = zone;
    }

    /** The instant at which a day starts. Where the clocks skip its midnight, that is when they jump. */
    static long midnight(long day, ZoneId zone) {
        LocalDate date = LocalDate.ofEpochDay(Math.floorDiv(day, Times.MICROS_PER_DAY));
        return Times.truncatedMicros(date.atStartOfDay(zone).toInstant());
    }

    @Override
    public long applyAsLong(long instantMicros) {
        if (instantMicros < fromMicros || instantMicros >= untilMicros) {
            moveTo(LocalDate.ofInstant(Times.instant(instantMicros), zone).toEpochDay() * Times.MICROS_PER_DAY);
            if (instantMicros >= untilMicros) {
                // The clocks were put back across midnight, and show the day before once more.
                moveTo(day + Times.MICROS_PER_DAY);
            }
        }
        return day;
    }

    private void moveTo(long other) {
        day = other;
        fromMicros = midnight(day, zone);
        untilMicros = midnight(day + Times.MICROS_PER_DAY, zone);
    }
}
