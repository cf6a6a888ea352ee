package dev.freshet.engine.expr.vector;

import dev.freshet.records.pack.Column;
import dev.freshet.records.type.Times;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;

/** Between instants and what a zone's clocks show, both in microseconds since 1970. */
public final class WallClocks {
    private WallClocks() {}

    /** What a clock shows at a date's start, at a timestamp, or in the zone at an instant. */
    public static long read(Column times, int row, ZoneId zone) {
        long value = times.getLong(row);
        return switch (times.type().kind()) {
            case DATE -> value * Times.MICROS_PER_DAY;
            case INSTANT -> value + micros(zone.getRules().getOffset(Times.instant(value)));
            default -> value;
        };
    }

    /** When the zone's clocks show a time. A time that they skip moves forward; of one that they repeat, the first. */
    public static long instant(long clock, ZoneId zone) {
        return Times.truncatedMicros(Times.timestamp(clock).atZone(zone).toInstant());
    }

    /** The same, but of a time that the clocks repeat, the one with the offset that they had at another instant. */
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
