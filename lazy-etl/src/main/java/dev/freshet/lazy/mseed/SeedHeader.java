package dev.freshet.lazy.mseed;

import dev.freshet.lazy.format.DamagedFileException;
import java.time.LocalDate;
import java.time.Year;
import java.util.List;

/**
 * What a record of either version says about itself.
 *
 * @param startNanos since 1970, with all corrections applied
 * @param rate samples a second; 0 where they have no spacing, as in text
 * @param bigEndian the byte order of the data, which need not be the header's
 */
record SeedHeader(
        int version,
        int length,
        SourceIdentifier source,
        String quality,
        long startNanos,
        double rate,
        int samples,
        SampleEncoding encoding,
        boolean bigEndian,
        int dataStart) {
    static final int MAX_RECORD_BYTES = 16 << 20;

    private static final double NANOS_PER_SECOND = 1e9;
    private static final int FIRST_YEAR = 1700;
    private static final int LAST_YEAR = 2200;

    /** The time of a record's start. A leap second counts as the first of the next minute. */
    static long nanosOf(RecordBuffer in, int year, int day, int clockAt, long fractionNanos)
            throws DamagedFileException {
        int hour = in.uint8(clockAt);
        int minute = in.uint8(clockAt + 1);
        int second = in.uint8(clockAt + 2);
        if (year < FIRST_YEAR
                || year > LAST_YEAR
                || day < 1
                || day > (Year.isLeap(year) ? 366 : 365)
                || hour > 23
                || minute > 59
                || second > 60
                || fractionNanos > NANOS_PER_SECOND) {
            throw in.damage("the record's start is no time");
        }
        long days = LocalDate.of(year, 1, 1).toEpochDay() + day - 1;
        return (((days * 24 + hour) * 60 + minute) * 60 + second) * 1_000_000_000L + fractionNanos;
    }

    /** Refuses a header whose parts do not fit together. */
    SeedHeader checked(RecordBuffer in) throws DamagedFileException {
        double spanNanos = Math.max(0, samples - 1) * periodNanos();
        if (!(rate >= 0) || Double.isInfinite(rate) || !(spanNanos + Math.max(0, startNanos) < Long.MAX_VALUE / 1.01)) {
            throw in.damage("the sample rate " + rate + " cannot be right");
        } else if (samples < 0 || (samples > 0 && samples > encoding.capacity(length - dataStart))) {
            throw in.damage(Integer.toUnsignedString(samples) + " samples do not fit in the record");
        }
        return this;
    }

    /** The header's text fields, in the order of their columns. */
    List<String> texts() {
        return List.of(
                source.network(), source.station(), source.location(), source.channel(), quality, encoding.label);
    }

    /** Sources are compared by identity, which can miss a match, because only neighbouring records share the object. */
    @SuppressWarnings("ReferenceEquality")
    boolean hasTextsOf(SeedHeader other) {
        return source == other.source && quality.equals(other.quality) && encoding == other.encoding;
    }

    double periodNanos() {
        return rate == 0 ? 0 : NANOS_PER_SECOND / rate;
    }

    /** The time of a sample. It never falls as the index rises, so a record's first and last samples bound the rest. */
    long microsOf(int sample, double periodNanos) {
        return Math.floorDiv(startNanos + (long) (sample * periodNanos + 0.5), 1_000L);
    }
}
