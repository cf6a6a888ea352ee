package dev.freshet.connectors.mysql.rows;

import static dev.freshet.connectors.mysql.rows.BinlogNumbers.bigEndian;
import static dev.freshet.connectors.mysql.rows.BinlogNumbers.print;

import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.DamagedBytesException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;

/**
 * MySQL's binary dates and times, which may be zero or negative. On disk a fraction takes a byte for two places.
 *
 * <pre>
 * packed = year * 13 + month (17 bits), day (5), hour (5), minute (6), second (6), microseconds (24)
 * </pre>
 */
final class PackedTimes {
    private static final int FRACTION_BITS = 24;
    private static final int[] MICROS_PER_UNIT = {1_000_000, 100_000, 10_000, 1_000, 100, 10, 1};

    private PackedTimes() {}

    static void date(ByteReader in, ByteWriter out) {
        long bits = BinlogNumbers.littleEndian(in, 3);
        printDate(bits >> 9, bits >> 5 & 15, bits & 31, out);
    }

    static void dateTime(int places, ByteReader in, ByteWriter out) {
        long whole = bigEndian(in, 5) - (1L << 39);
        printDateTime(whole << FRACTION_BITS | micros(places, bigEndian(in, (places + 1) / 2)), places, out);
    }

    static void timestamp(int places, ByteReader in, ByteWriter out) {
        long seconds = bigEndian(in, 4);
        long micros = micros(places, bigEndian(in, (places + 1) / 2));
        LocalDateTime utc = LocalDateTime.ofEpochSecond(seconds, 0, ZoneOffset.UTC);
        long day = (utc.getYear() * 13L + utc.getMonthValue()) << 5 | utc.getDayOfMonth();
        long whole = day << 17 | utc.getHour() << 12 | utc.getMinute() << 6 | utc.getSecond();
        printDateTime(seconds == 0 && micros == 0 ? 0 : whole << FRACTION_BITS | micros, places, out);
    }

    static void time(int places, ByteReader in, ByteWriter out) {
        int fractionBits = (places + 1) / 2 * Byte.SIZE;
        long signed = bigEndian(in, 3 + (places + 1) / 2) - (1L << (23 + fractionBits));
        long size = Math.abs(signed);
        long packed = size >> fractionBits << FRACTION_BITS | micros(places, size & ((1L << fractionBits) - 1));
        printTime(signed < 0 ? -packed : packed, places, out);
    }

    static void printDate(long packed, ByteWriter out) {
        long day = packed >> (FRACTION_BITS + 17);
        printDate((day >> 5) / 13, (day >> 5) % 13, day & 31, out);
    }

    static void printDateTime(long packed, int places, ByteWriter out) {
        printDate(packed, out);
        printTime(packed & ((1L << (FRACTION_BITS + 17)) - 1), places, out.writeByte(' '));
    }

    static void printTime(long packed, int places, ByteWriter out) {
        long size = Math.abs(packed);
        long whole = size >> FRACTION_BITS;
        print(whole >> 12, 2, packed < 0 ? out.writeByte('-') : out).writeByte(':');
        print(whole >> 6 & 63, 2, out).writeByte(':');
        print(whole & 63, 2, out);
        if (places > 0) {
            print((size & ((1L << FRACTION_BITS) - 1)) / MICROS_PER_UNIT[places], places, out.writeByte('.'));
        }
    }

    private static void printDate(long year, long month, long day, ByteWriter out) {
        print(year, 4, out).writeByte('-');
        print(month, 2, out).writeByte('-');
        print(day, 2, out);
    }

    private static long micros(int places, long stored) {
        if (places >= MICROS_PER_UNIT.length) {
            throw new DamagedBytesException("a time has " + places + " places");
        }
        return stored * MICROS_PER_UNIT[(places + 1) / 2 * 2];
    }
}
