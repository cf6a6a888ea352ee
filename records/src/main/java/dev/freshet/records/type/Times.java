package dev.freshet.records.type;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;

/** Dates as days and times as microseconds, both since 1970 and within the years 1 to 9999. */
public final class Times {
    public static final long MICROS_PER_SECOND = 1_000_000;
    public static final long MICROS_PER_DAY = 86_400 * MICROS_PER_SECOND;

    public static final long MIN_DAY = LocalDate.of(1, 1, 1).toEpochDay();
    public static final long MAX_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
    public static final long MIN_MICROS = MIN_DAY * MICROS_PER_DAY;
    public static final long MAX_MICROS = (MAX_DAY + 1) * MICROS_PER_DAY - 1;

    private static final int NANOS_PER_MICRO = 1_000;

    private Times() {}

    /** A clock's reading, less what is finer than a microsecond. */
    public static long truncatedMicros(Instant time) {
        return time.getEpochSecond() * MICROS_PER_SECOND + time.getNano() / NANOS_PER_MICRO;
    }

    /** A user's time, which is refused where it would have to be cut. */
    public static long micros(Instant time) {
        if (time.getNano() % NANOS_PER_MICRO != 0) {
            throw new BadValueException(time + " is finer than a microsecond");
        }
        long day = Math.floorDiv(time.getEpochSecond(), MICROS_PER_DAY / MICROS_PER_SECOND);
        if (day < MIN_DAY || day > MAX_DAY) {
            throw new BadValueException(time + " is outside the years 1 to 9999");
        }
        return truncatedMicros(time);
    }

    public static long micros(LocalDateTime time) {
        return micros(time.toInstant(ZoneOffset.UTC));
    }

    public static Instant instant(long micros) {
        return Instant.ofEpochSecond(
                Math.floorDiv(micros, MICROS_PER_SECOND), Math.floorMod(micros, MICROS_PER_SECOND) * NANOS_PER_MICRO);
    }

    public static LocalDateTime timestamp(long micros) {
        return LocalDateTime.ofInstant(instant(micros), ZoneOffset.UTC);
    }

    /** The offset of a zone's clock when it shows that time. Throws {@link BadValueException} unless it has just one. */
    public static ZoneOffset onlyOffset(LocalDateTime time, ZoneId zone) {
        List<ZoneOffset> offsets = zone.getRules().getValidOffsets(time);
        if (offsets.size() != 1) {
            String problem = offsets.isEmpty() ? " does not occur in " : " occurs twice in ";
            throw new BadValueException(time + problem + zone + ", where the clocks change then; add its offset");
        }
        return offsets.get(0);
    }
}
