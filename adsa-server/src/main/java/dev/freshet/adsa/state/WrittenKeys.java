package dev.freshet.adsa.state;

import dev.freshet.records.bytes.KeyIndex;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * A Bloom filter of one size, with all of a key's bits in one word. RocksDB has filters too, but one for each file, so
 * that learning from them that a key is new takes longer as the store grows. Once this one is overfull it only lets
 * more questions through.
 */
final class WrittenKeys {
    private static final int BITS_PER_KEY = 4;
    private static final int BITS_PER_CHOICE = 6;

    private final AtomicLongArray words;

    WrittenKeys(int bytes) {
        this.words = new AtomicLongArray(bytes / Long.BYTES);
    }

    void add(byte[] key, int length) {
        long hash = KeyIndex.hash(key, length);
        words.accumulateAndGet(word(hash), bits(hash), (held, added) -> held | added);
    }

    boolean mayHave(byte[] key, int length) {
        long hash = KeyIndex.hash(key, length);
        long bits = bits(hash);
        return (words.get(word(hash)) & bits) == bits;
    }

    private int word(long hash) {
        return (int) (((hash >>> Integer.SIZE) * words.length()) >>> Integer.SIZE);
    }

    private static long bits(long hash) {
        long bits = 0;
        for (int i = 0; i < BITS_PER_KEY; i++) {
            bits |= 1L << (hash >>> (i * BITS_PER_CHOICE));
        }
        return bits;
    }
}
