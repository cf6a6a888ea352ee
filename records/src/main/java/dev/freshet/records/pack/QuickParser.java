package dev.freshet.records.pack;

import static dev.freshet.records.bytes.ByteWords.HIGH_BITS;
import static dev.freshet.records.bytes.ByteWords.ONES;

import dev.freshet.records.bytes.LittleEndian;
import dev.freshet.records.type.Decimals;
import dev.freshet.records.type.Times;
import java.time.Year;

/**
 * Reads the commonest values, plain numbers and dates, eight bytes at a time and with next to no branches. It is most
 * of the time that a file takes. Whatever it answers {@link #NOT_PLAIN} to is for {@link TextParser}.
 */
public final class QuickParser {
    /** No number or day that is read here has this value. */
    public static final long NOT_PLAIN = Long.MIN_VALUE;

    static final int DATE_LENGTH = "2026-02-03".length();

    private static final long ZEROS = '0' * ONES;
    /** A point, once the zeros are taken out. */
    private static final int POINT = '.' ^ '0';

    private static final int[] DAYS_BEFORE_MONTH = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};

    private QuickParser() {}

    /** The unscaled value of digits with an optional minus and point, if it is exact at the scale and fits a long. */
    public static long exact(byte[] text, int from, int to, int scale) {
        boolean negative = from < to && text[from] == '-';
        int first = negative ? from + 1 : from;
        int length = to - first;
        long size = fitsWord(text, first, length)
                ? word(alignedDigits(text, first, length), length, scale)
                : digits(text, first, to, scale);
        // Negating NOT_PLAIN leaves it as it is.
        return negative ? -size : size;
    }

    /** Whether the text is one to eight digits, which is sooner told than their value. At the array's end it says no. */
    public static boolean isShortWhole(byte[] text, int from, int to) {
        int length = to - from;
        return fitsWord(text, from, length) && nonDigits(alignedDigits(text, from, length)) == 0;
    }

    /** Whether {@link #date} would give a day. */
    public static boolean isDate(byte[] text, int from, int to) {
        return datePairs(text, from, to) != NOT_PLAIN;
    }

    /** The day of a date such as 2026-02-03. */
    public static long date(byte[] text, int from, int to) {
        long pairs = datePairs(text, from, to);
        return pairs == NOT_PLAIN ? NOT_PLAIN : epochDay(year(pairs), month(pairs), day(pairs));
    }

    /** The {@link #pairs} of a date that the calendar has. */
    private static long datePairs(byte[] text, int from, int to) {
        if (to - from != DATE_LENGTH || text[from + 4] != '-' || text[from + 7] != '-') {
            return NOT_PLAIN;
        }
        long digits = ZEROS
                ^ ((LittleEndian.getInt(text, from) & 0xFFFFFFFFL)
                        | (LittleEndian.getShort(text, from + 5) & 0xFFFFL) << 32
                        | (LittleEndian.getShort(text, from + 8) & 0xFFFFL) << 48);
        long pairs = pairs(digits);
        return nonDigits(digits) == 0 && exists(year(pairs), month(pairs), day(pairs)) ? pairs : NOT_PLAIN;
    }

    private static int year(long pairs) {
        return (int) (pairs & 0xFF) * 100 + (int) (pairs >>> 16 & 0xFF);
    }

    private static int month(long pairs) {
        return (int) (pairs >>> 32 & 0xFF);
    }

    private static int day(long pairs) {
        return (int) (pairs >>> 48 & 0xFF);
    }

    private static boolean exists(int year, int month, int day) {
        if (year == 0 || month < 1 || month > 12 || day < 1) {
            return false;
        }
        return day <= DAYS_BEFORE_MONTH[month] - DAYS_BEFORE_MONTH[month - 1]
                || (month == 2 && day == 29 && Year.isLeap(year));
    }

    private static long epochDay(int year, int month, int day) {
        // The leap days so far are those of the years whose February is over.
        int over = year - ((month - 3) >>> 31);
        return Times.MIN_DAY
                + 365L * (year - 1)
                + over / 4
                - over / 100
                + over / 400
                + DAYS_BEFORE_MONTH[month - 1]
                + day
                - 1;
    }

    private static boolean fitsWord(byte[] text, int from, int length) {
        return length > 0 && length <= Long.BYTES && from <= text.length - Long.BYTES;
    }

    /** The first character is the lowest byte, so shifting up drops what follows the number and adds leading zeros. */
    private static long alignedDigits(byte[] text, int from, int length) {
        return (LittleEndian.getLong(text, from) ^ ZEROS) << (Long.SIZE - Byte.SIZE * length);
    }

    private static long word(long aligned, int length, int scale) {
        long digits = aligned;
        long others = nonDigits(digits);
        int places = 0;
        if (others != 0) {
            int point = Long.numberOfTrailingZeros(others) - 7;
            if (Long.bitCount(others) > 1 || (digits >>> point & 0xFF) != POINT || length == 1) {
                return NOT_PLAIN;
            }
            long before = (1L << point) - 1;
            digits = (digits & before) << Byte.SIZE | (digits & ~before << Byte.SIZE);
            places = Long.BYTES - 1 - (point >>> 3);
        }
        long pairs = pairs(digits) & 0x00FF00FF00FF00FFL;
        long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000FFFF0000FFFFL;
        return scaled((fours & 0xFFFF) * 10_000 + (fours >>> 32), length, scale - places);
    }

    private static long digits(byte[] text, int from, int to, int scale) {
        int point = -1;
        long value = 0;
        for (int at = from; at < to; at++) {
            int digit = text[at] - '0';
            if (digit >= 0 && digit <= 9) {
                value = value * 10 + digit;
            } else if (text[at] == '.' && point < 0) {
                point = at;
            } else {
                return NOT_PLAIN;
            }
        }
        int count = to - from - (point < 0 ? 0 : 1);
        return count == 0 ? NOT_PLAIN : scaled(value, count, scale - (point < 0 ? 0 : to - point - 1));
    }

    private static long scaled(long value, int digits, int zeros) {
        return zeros >= 0 && digits + zeros <= Decimals.LONG_DIGITS ? value * Decimals.powerOfTen(zeros) : NOT_PLAIN;
    }

    /** The high bit of each byte that is over nine. */
    private static long nonDigits(long digits) {
        return (((digits & ~HIGH_BITS) + (0x80 - 10) * ONES) | digits) & HIGH_BITS;
    }

    /** In every other byte, the number that it and the next digit make. */
    private static long pairs(long digits) {
        return digits * 10 + (digits >>> Byte.SIZE);
    }
}
