package dev.freshet.connectors.mysql.rows;

import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.DamagedBytesException;

/** MySQL's binary decimal: nine digits to four bytes, on each side of the point, all inverted if it is negative. */
final class PackedDecimal {
    private static final int GROUP_DIGITS = 9;
    private static final int[] BYTES_FOR_DIGITS = {0, 1, 1, 2, 2, 3, 3, 4, 4, 4};

    private PackedDecimal() {}

    static int length(int precision, int scale) {
        if (scale > precision || precision == 0) {
            throw new DamagedBytesException("a decimal has " + scale + " places in " + precision + " digits");
        }
        return bytesFor(precision - scale) + bytesFor(scale);
    }

    static void print(int precision, int scale, ByteReader in, ByteWriter out) {
        int start = in.skip(length(precision, scale));
        byte[] bytes = in.array();
        boolean negative = bytes[start] >= 0;
        if (negative) {
            out.writeByte('-');
        }
        int at = start;
        int firstDigit = out.size();
        for (int left = precision - scale; left > 0; ) {
            int digits = (left - 1) % GROUP_DIGITS + 1;
            long group = group(bytes, at, digits, at == start, negative);
            if (out.size() > firstDigit || group != 0) {
                BinlogNumbers.print(group, out.size() > firstDigit ? digits : 1, out);
            }
            at += BYTES_FOR_DIGITS[digits];
            left -= digits;
        }
        if (out.size() == firstDigit) {
            out.writeByte('0');
        }
        if (scale > 0) {
            out.writeByte('.');
        }
        for (int left = scale; left > 0; left -= GROUP_DIGITS) {
            int digits = Math.min(left, GROUP_DIGITS);
            BinlogNumbers.print(group(bytes, at, digits, at == start, negative), digits, out);
            at += BYTES_FOR_DIGITS[digits];
        }
    }

    private static int bytesFor(int digits) {
        return digits / GROUP_DIGITS * Integer.BYTES + BYTES_FOR_DIGITS[digits % GROUP_DIGITS];
    }

    private static long group(byte[] bytes, int at, int digits, boolean holdsSign, boolean negative) {
        long value = 0;
        for (int i = 0; i < BYTES_FOR_DIGITS[digits]; i++) {
            value = value << 8 | ((bytes[at + i] ^ (holdsSign && i == 0 ? 0x80 : 0) ^ (negative ? 0xFF : 0)) & 0xFF);
        }
        return value;
    }
}
