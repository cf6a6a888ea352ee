package dev.freshet.engine.expr.vector;

import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Times;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** A unit of time: so many months, so many days, or so many microseconds. */
public enum CalendarUnit {
    YEAR(12, 0),
    QUARTER(3, 0),
    MONTH(1, 0),
    WEEK(0, 7 * Times.MICROS_PER_DAY),
    DAY(0, Times.MICROS_PER_DAY),
    HOUR(0, 3_600 * Times.MICROS_PER_SECOND),
    MINUTE(0, 60 * Times.MICROS_PER_SECOND),
    SECOND(0, Times.MICROS_PER_SECOND),
    MILLISECOND(0, 1_000),
    MICROSECOND(0, 1);

    /** Weeks start on Monday, and 1970 did on a Thursday. */
    private static final long MONDAY_BEFORE_1970 = -3 * Times.MICROS_PER_DAY;

    private final int months;
    private final long micros;

    CalendarUnit(int months, long micros) {
        this.months = months;
        this.micros = micros;
    }

    /** The unit of this name, in the singular or the plural. */
    public static Optional<CalendarUnit> named(String name) {
        String word = name.toLowerCase(Locale.ROOT);
        return Arrays.stream(values())
                .filter(unit -> word.equals(unit.toString()) || word.equals(unit + "s"))
                .findAny();
    }

    /** Whether it is counted on the calendar, where a day may have 23 or 25 hours. */
    public boolean isWholeDays() {
        return micros % Times.MICROS_PER_DAY == 0;
    }

    /** A clock's reading so many units later. A day that the new month lacks becomes its last. */
    public long add(long clock, long amount) {
        long longest = months == 0 ? micros : 31L * months * Times.MICROS_PER_DAY;
        long limit = 2 * (Times.MAX_MICROS - Times.MIN_MICROS) / longest;
        if (amount > limit || amount < -limit) {
            throw new BadValueException(amount + " " + this + "s lead outside the years 1 to 9999");
        }
        return months == 0
                ? clock + amount * micros
                : Times.truncatedMicros(
                        Times.timestamp(clock).plusMonths(amount * months).toInstant(ZoneOffset.UTC));
    }

    /** The number of the unit in which a clock's reading lies, where each has the number after the one before. */
    public long number(long clock) {
        if (months == 0) {
            return Math.floorDiv(clock - MONDAY_BEFORE_1970, micros);
        }
        return WallClocks.date(clock).getLong(ChronoField.PROLEPTIC_MONTH) / months;
    }

    /** The start of the unit in which a clock's reading lies. */
    public long start(long clock) {
        return months == 0
                ? number(clock) * micros + MONDAY_BEFORE_1970
                : LocalDate.of(0, 1, 1).plusMonths(number(clock) * months).toEpochDay() * Times.MICROS_PER_DAY;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
