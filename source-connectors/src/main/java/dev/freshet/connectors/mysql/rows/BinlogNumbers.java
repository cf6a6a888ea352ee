package dev.freshet.connectors.mysql.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;

/** The ways in which the binlog writes whole numbers, and the digits that they are printed as. */
public final class BinlogNumbers {
    private BinlogNumbers() {}

    public static long littleEndian(ByteReader in, int bytes) {
        int at = in.skip(bytes);
        long value = 0;
        for (int i = bytes - 1; i >= 0; i--) {
            value = value << 8 | (in.array()[at + i] & 0xFF);
        }
        return value;
    }

    static long bigEndian(ByteReader in, int bytes) {
        long value = 0;
        for (int i = 0; i < bytes; i++) {
            value = value << 8 | in.readByte();
        }
        return value;
    }

    static long signed(long value, int bytes) {
        int unused = Long.SIZE - bytes * Byte.SIZE;
        return value << unused >> unused;
    }

    /** The protocol's "length-encoded integer". */
    public static long packed(ByteReader in) {
        int first = in.readByte();
        return first < 252 ? first : littleEndian(in, first == 252 ? 2 : first == 253 ? 3 : 8);
    }

    public static String text(ByteReader in, long length) {
        return new String(in.array(), in.skip(length), (int) length, UTF_8);
    }

    static void print(long value, boolean unsigned, ByteWriter out) {
        if (value < 0 && !unsigned) {
            out.writeByte('-');
        }
        print(value < 0 && !unsigned ? -value : value, 1, out);
    }

    /** An unsigned number, with zeros before it up to the width. */
    static ByteWriter print(long value, int width, ByteWriter out) {
        long tens = (value >>> 1) / 5;
        if (tens != 0 || width > 1) {
            print(tens, width - 1, out);
        }
        return out.writeByte((int) ('0' + value - tens * 10));
    }
}
