package dev.freshet.lazy.mseed;

import dev.freshet.lazy.format.DamagedFileException;
import java.io.IOException;

/**
 * The header of miniSEED 2, in either byte order.
 *
 * <pre>
 *  0 sequence number (6)   6 quality (1)      7 blank (1)          8 codes (12)
 * 20 year (2)             22 day (2)         24 h, m, s (3)       28 ten-thousandths (2)
 * 30 samples (2)          32 rate factor (2) 34 multiplier (2)    36 activity flags (1)
 * 40 time correction (4)  44 data start (2)  46 first blockette (2)
 * </pre>
 *
 * A blockette starts with its type (2) and the start of the next (2).
 */
final class Version2Parser {
    static final int MARK_BYTES = 8;

    private static final int FIXED_BYTES = 48;
    private static final int LEAST_RECORD_BYTES = 64;
    private static final int CORRECTION_APPLIED = 0x02;
    private static final long NANOS_PER_TICK = 100_000;
    private static final String QUALITIES = "DRQM";
    private static final String[] QUALITY_NAMES = {"D", "R", "Q", "M"};

    private Version2Parser() {}

    static boolean startsAt(RecordBuffer in, int at) {
        return isNumbered(in, at)
                && QUALITIES.indexOf(in.uint8(at + 6)) >= 0
                && (in.uint8(at + 7) == ' ' || in.uint8(at + 7) == 0);
    }

    /** How many bytes of blank filler, which loggers write between records, lie here. */
    static int fillerBytes(RecordBuffer in) throws IOException {
        if (in.remaining() < LEAST_RECORD_BYTES || !isNumbered(in, 0)) {
            return 0;
        }
        in.require(LEAST_RECORD_BYTES);
        for (int at = 6; at < LEAST_RECORD_BYTES; at++) {
            if (in.uint8(at) != ' ') {
                return 0;
            }
        }
        return LEAST_RECORD_BYTES;
    }

    static SeedHeader read(RecordBuffer in, SourceIdentifier previous) throws IOException {
        in.require(FIXED_BYTES);
        boolean big = isBigEndian(in);
        long startNanos =
                SeedHeader.nanosOf(in, in.uint16(20, big), in.uint16(22, big), 24, in.uint16(28, big) * NANOS_PER_TICK);
        if ((in.uint8(36) & CORRECTION_APPLIED) == 0) {
            startNanos += in.int32(40, big) * NANOS_PER_TICK;
        }
        double rate = nominalRate((short) in.uint16(32, big), (short) in.uint16(34, big));
        int samples = in.uint16(30, big);
        int layoutAt = 0;
        int end = FIXED_BYTES;
        for (int at = in.uint16(46, big); at != 0; at = in.uint16(at + 2, big)) {
            if (at < end) {
                throw in.damage("the record's blockettes overlap");
            }
            end = at + 8;
            in.require(end);
            switch (in.uint16(at, big)) {
                case 100 -> rate = Float.intBitsToFloat(in.int32(at + 4, big));
                case 1000 -> layoutAt = at;
                case 1001 -> startNanos += in.int8(at + 5) * 1_000L;
                default -> {}
            }
        }
        int length = layoutAt == 0 ? lengthUpToNextRecord(in) : 1 << Math.min(30, in.uint8(layoutAt + 6));
        int dataStart = in.uint16(44, big);
        if (length < Math.max(end, LEAST_RECORD_BYTES) || length > SeedHeader.MAX_RECORD_BYTES) {
            throw in.damage("the record's length cannot be right");
        } else if (samples > 0 && (dataStart < end || (layoutAt != 0 && in.uint8(layoutAt + 5) > 1))) {
            throw in.damage("the place or byte order of the record's data cannot be right");
        }
        in.require(length);
        // Records from before blockette 1000 are taken for Steim 1, whose own check shows if they are not.
        SampleEncoding encoding =
                layoutAt == 0 ? SampleEncoding.STEIM1 : SampleEncoding.of(in, in.uint8(layoutAt + 4), samples);
        boolean bigData = layoutAt == 0 ? big : in.uint8(layoutAt + 5) == 1;
        SourceIdentifier source =
                in.holds(8, 20, previous.written()) ? previous : SourceIdentifier.ofCodes(in.copy(8, 20));
        String quality = QUALITY_NAMES[QUALITIES.indexOf(in.uint8(6))];
        return new SeedHeader(2, length, source, quality, startNanos, rate, samples, encoding, bigData, dataStart)
                .checked(in);
    }

    /**
     * Refuses a record that holds the start of another. If a length is too great, or a record was cut short, the
     * records after it would otherwise pass for data or padding.
     */
    static void requireNoRecordInside(RecordBuffer in, int length) throws DamagedFileException {
        int year = in.uint16(20, true);
        for (int at = LEAST_RECORD_BYTES; at < length; at += LEAST_RECORD_BYTES) {
            if (in.uint16(at + 20, true) == year && startsAt(in, at)) {
                throw in.damage("another record starts after " + at + " of this one's " + length + " bytes");
            }
        }
    }

    private static boolean isNumbered(RecordBuffer in, int at) {
        for (int i = at; i < at + 6; i++) {
            int digit = in.uint8(i);
            if ((digit < '0' || digit > '9') && digit != ' ' && digit != 0) {
                return false;
            }
        }
        return true;
    }

    /** Nothing states the order, but a year makes sense in only one. 2056 reads the same in both. */
    private static boolean isBigEndian(RecordBuffer in) {
        int year = in.uint16(20, true);
        return year == 2056 ? in.uint16(46, true) <= in.uint16(46, false) : year >= 1900 && year <= 2100;
    }

    /** A negative factor or multiplier divides. */
    private static double nominalRate(int factor, int multiplier) {
        double rate = factor < 0 ? -1.0 / factor : factor;
        return multiplier < 0 ? rate / -multiplier : rate * Math.max(1, multiplier);
    }

    private static int lengthUpToNextRecord(RecordBuffer in) throws IOException {
        for (int length = 128; length <= 1 << 16 && length <= in.remaining(); length *= 2) {
            if (length == in.remaining()) {
                return length;
            }
            in.require(length + MARK_BYTES);
            if (startsAt(in, length)) {
                return length;
            }
        }
        throw in.damage("the record has no blockette 1000, and its end cannot be found");
    }
}
