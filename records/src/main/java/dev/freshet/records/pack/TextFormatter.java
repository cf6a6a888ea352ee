package dev.freshet.records.pack;

import static dev.freshet.records.type.Times.MICROS_PER_DAY;
import static dev.freshet.records.type.Times.MICROS_PER_SECOND;

import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.type.Decimals;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Base64;

/**
 * The one spelling of each value: {@code true}, {@code 12.50}, {@code 2026-02-03}, {@code 2026-02-03T09:00:00.25},
 * instants with {@code Z}, bytes in Base64. Nothing is quoted or escaped, and NULL is for the caller to spell.
 */
public final class TextFormatter {
    private TextFormatter() {}

    public static String format(Column column, int row) {
        ByteWriter out = new ByteWriter();
        write(column, row, out);
        return out.toString();
    }

    public static void write(Column column, int row, ByteWriter out) {
        switch (column.type().kind()) {
            case BOOLEAN -> out.write(column.getBoolean(row) ? "true" : "false");
            case INT, BIGINT, DECIMAL -> writeExact(column, row, out);
            case DOUBLE -> out.write(Double.toString(column.getDouble(row)));
            case VARCHAR, TEXT, JSON -> out.write(column.bytes(), column.start(row), column.end(row));
            case BYTES ->
                out.write(Base64.getEncoder()
                        .encode(Arrays.copyOfRange(column.bytes(), column.start(row), column.end(row))));
            case DATE -> writeDate(column.getLong(row), out);
            case TIMESTAMP -> writeTimestamp(column.getLong(row), 'T', out);
            case INSTANT -> {
                writeTimestamp(column.getLong(row), 'T', out);
                out.writeByte('Z');
            }
        }
    }

    public static void writeTimestamp(long micros, char separator, ByteWriter out) {
        writeDate(Math.floorDiv(micros, MICROS_PER_DAY), out);
        long seconds = Math.floorMod(micros, MICROS_PER_DAY) / MICROS_PER_SECOND;
        writeDigits(seconds / 3600, 2, out.writeByte(separator));
        writeDigits(seconds / 60 % 60, 2, out.writeByte(':'));
        writeDigits(seconds % 60, 2, out.writeByte(':'));
        long fraction = Math.floorMod(micros, MICROS_PER_SECOND);
        if (fraction != 0) {
            int places = 6;
            for (; fraction % 10 == 0; fraction /= 10) {
                places--;
            }
            writeDigits(fraction, places, out.writeByte('.'));
        }
    }

    private static void writeDate(long day, ByteWriter out) {
        LocalDate date = LocalDate.ofEpochDay(day);
        int at = out.reserve("2026-02-03".length());
        byte[] bytes = out.array();
        putPair(bytes, at, date.getYear() / 100);
        putPair(bytes, at + 2, date.getYear() % 100);
        bytes[at + 4] = '-';
        putPair(bytes, at + 5, date.getMonthValue());
        bytes[at + 7] = '-';
        putPair(bytes, at + 8, date.getDayOfMonth());
    }

    private static void writeExact(Column column, int row, ByteWriter out) {
        long unscaled = column.getLong(row);
        int scale = column.type().scale();
        if (column.isWide(row) || unscaled == Long.MIN_VALUE) {
            out.write(column.getDecimal(row).toPlainString());
            return;
        }
        if (unscaled < 0) {
            out.writeByte('-');
        }
        long size = Math.abs(unscaled);
        int digits = Math.max(scale + 1, digitsOf(size));
        int start = out.reserve(scale == 0 ? digits : digits + 1);
        int point = start + digits - scale;
        byte[] bytes = out.array();
        if (scale > 0) {
            bytes[point] = '.';
            size = putDigits(bytes, point + 1, scale, size);
        }
        putDigits(bytes, start, point - start, size);
    }

    private static int digitsOf(long size) {
        // 1233 / 4096 is just under log10(2), so the estimate is right or one short.
        int estimate = (Long.SIZE - Long.numberOfLeadingZeros(size)) * 1233 / 4096;
        return size < Decimals.powerOfTen(estimate) ? estimate : estimate + 1;
    }

    private static void writeDigits(long value, int digits, ByteWriter out) {
        int start = out.reserve(digits);
        putDigits(out.array(), start, digits, value);
    }

    /** Writes the value's last digits, two at a time, and returns what is left of it. */
    private static long putDigits(byte[] bytes, int start, int digits, long value) {
        long rest = value;
        for (int at = start + digits - 2; at >= start; at -= 2, rest /= 100) {
            putPair(bytes, at, (int) (rest % 100));
        }
        if (digits % 2 == 0) {
            return rest;
        }
        bytes[start] = (byte) ('0' + rest % 10);
        return rest / 10;
    }

    private static void putPair(byte[] bytes, int at, int pair) {
        bytes[at] = (byte) ('0' + pair / 10);
        bytes[at + 1] = (byte) ('0' + pair % 10);
    }
}
