package dev.freshet.engine.expr.vector;

import dev.freshet.records.pack.Column;
import dev.freshet.records.type.Times;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;

/** Converts between instants and a zone's wall-clock times, both in microseconds since 1970. */
public final class WallClocks {
    private WallClocks() {}

    /** The wall-clock time of a row: a date's start, a timestamp itself, or an instant in the zone. */
    public static long read(Column times, int row, ZoneId zone) {
        long value = times.getLong(row);
        return switch (times.type().kind()) {
            case DATE -> value * Times.MICROS_PER_DAY;
            case INSTANT -> value + micros(zone.getRules().getOffset(Times.instant(value)));
            default -> value;
        };
    }

    /**
     * The instant of a wall-clock time. A time that the clocks skip moves forward, and of one that they repeat the
     * first is taken.
     */
    public static long instant(long clock, ZoneId zone) {
        return Times.truncatedMicros(Times.timestamp(clock).atZone(zone).toInstant());
    }

    /**
     * The instant of a wall-clock time. Of a time that the clocks repeat, it takes the one with the same offset as
     * {@code other}.
     */
    public static long instantNear(long other, long clock, ZoneId zone) {
        ZoneOffset preferred = zone.getRules().getOffset(Times.instant(other));
        return Times.truncatedMicros(
                ZonedDateTime.ofLocal(Times.timestamp(clock), zone, preferred).toInstant());
    }

    public static LocalDate date(long clock) {
        return LocalDate.ofEpochDay(Math.floorDiv(clock, Times.MICROS_PER_DAY));
    }

    private static long micros(ZoneOffset offset) {
        return offset.getTotalSeconds() * Times.MICROS_PER_SECOND;
    }
}
