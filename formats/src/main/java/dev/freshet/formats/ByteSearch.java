package dev.freshet.formats;

import dev.freshet.records.bytes.LittleEndian;

/** Finds bytes eight at a time. The arrays that it searches have {@link #PADDING} spare bytes after their content. */
final class ByteSearch {
    static final int PADDING = Long.BYTES;

    private static final long ONES = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;

    private ByteSearch() {}

    /** Where the byte first is, else {@code to}. */
    static int indexOf(byte[] bytes, int from, int to, byte wanted) {
        return indexOfEither(bytes, from, to, wanted, wanted);
    }

    /** Where either byte first is, else {@code to}. */
    static int indexOfEither(byte[] bytes, int from, int to, byte one, byte other) {
        long ones = ONES * (one & 0xFF);
        long others = ONES * (other & 0xFF);
        for (int at = from; at < to; at += Long.BYTES) {
            long word = LittleEndian.getLong(bytes, at);
            long found = firstZero(word ^ ones) | firstZero(word ^ others);
            if (found != 0) {
                return Math.min(to, at + (Long.numberOfTrailingZeros(found) >>> 3));
            }
        }
        return to;
    }

    /** Where the first byte that is not a space is, else {@code to}. */
    static int skipSpaces(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to && bytes[at] == ' ') {
            at++;
        }
        return at;
    }

    /** A word whose lowest set bit lies in the lowest byte that is zero. */
    private static long firstZero(long word) {
        return (word - ONES) & ~word & HIGH_BITS;
    }
}
