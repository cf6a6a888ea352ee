package dev.freshet.records.bytes;

/** Tests eight bytes at once, read as a little-endian word. Each answer marks bytes by their high bits. */
public final class ByteWords {
    /** As a factor, it repeats a byte in all eight places. */
    public static final long ONES = 0x0101010101010101L;

    public static final long HIGH_BITS = ONES << 7;

    private ByteWords() {}

    /** The index of the first marked byte, or eight if there is none. */
    public static int first(long marks) {
        return Long.numberOfTrailingZeros(marks) >>> 3;
    }

    public static long equalTo(long word, int unsignedByte) {
        return below(word ^ (unsignedByte * ONES), 1);
    }

    /** The bytes that are less than an ASCII character. */
    public static long below(long word, int character) {
        return ~(((word & ~HIGH_BITS) + (0x80 - character) * ONES) | word) & HIGH_BITS;
    }

    /** Marks the first byte that is zero. It is quicker than {@link #equalTo}, but may mark later bytes wrongly. */
    public static long firstZero(long word) {
        return (word - ONES) & ~word & HIGH_BITS;
    }
}
