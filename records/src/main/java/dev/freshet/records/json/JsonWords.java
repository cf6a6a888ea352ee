package dev.freshet.records.json;

/**
 * Looks at eight bytes of JSON at once, read as a little-endian word. Each answer marks bytes by their high bits. Tokens
 * are only a few bytes long, so this is much quicker than a branch for each.
 */
public final class JsonWords {
    private static final long ONES = 0x0101010101010101L;
    private static final long HIGH_BITS = ONES << 7;

    private JsonWords() {}

    /** The index of the first marked byte, or eight if there is none. */
    public static int first(long marks) {
        return Long.numberOfTrailingZeros(marks) >>> 3;
    }

    public static long equalTo(long word, char character) {
        return below(word ^ (character * ONES), 1);
    }

    /** The bytes that are less than an ASCII character. */
    static long below(long word, int character) {
        return ~(((word & ~HIGH_BITS) + (0x80 - character) * ONES) | word) & HIGH_BITS;
    }

    /** A square bracket differs from its brace in one bit, so both are found by naming the brace. */
    public static long brackets(long word, char brace) {
        return equalTo(word | (('{' ^ '[') * ONES), brace);
    }

    /**
     * The bytes that lie in strings, each with its opening quote. That holds up to the word's first backslash.
     *
     * @param before the answer for the word before, or zero where this one starts outside a string
     */
    public static long inStrings(long word, long before) {
        long parity = equalTo(word, '"');
        parity ^= parity << 8;
        parity ^= parity << 16;
        parity ^= parity << 32;
        return (parity ^ (before >> 63)) & HIGH_BITS;
    }
}
