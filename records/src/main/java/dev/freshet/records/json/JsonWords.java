package dev.freshet.records.json;

import static dev.freshet.records.bytes.ByteWords.HIGH_BITS;
import static dev.freshet.records.bytes.ByteWords.ONES;
import static dev.freshet.records.bytes.ByteWords.equalTo;

import dev.freshet.records.bytes.ByteWords;

/** {@link ByteWords} for JSON. Tokens are only a few bytes long, so this is much quicker than a branch for each. */
public final class JsonWords {
    private JsonWords() {}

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
