package dev.freshet.adsa.state;

import dev.freshet.records.bytes.KeyIndex;
import java.util.Arrays;
import java.util.List;

/**
 * A Bloom filter of one size, with all of a key's bits in one word. RocksDB has filters too, but one for each file, so
 * that learning from them that a key is new takes longer as the store grows. Once this one is overfull it only lets
 * more questions through.
 *
 * <p>Reading takes no lock: no bit is ever cleared, and a state asks only about keys that it added under its own lock.
 */
final class WrittenKeyFilter {
    private static final int BITS_PER_KEY = 4;
    private static final int BITS_PER_CHOICE = 6;

    private final long[] words;

    WrittenKeyFilter(int bytes) {
        this.words = new long[bytes / Long.BYTES];
    }

    /** Nearly every word misses the processor's cache. In a loop that does nothing else, those misses overlap. */
    synchronized void addAll(List<byte[]> keys) {
        long[] hashes = new long[keys.size()];
        Arrays.setAll(hashes, i -> KeyIndex.hash(keys.get(i), keys.get(i).length));
        for (long hash : hashes) {
            words[word(hash)] |= bits(hash);
        }
    }

    boolean mayHave(byte[] key, int length) {
        long hash = KeyIndex.hash(key, length);
        long bits = bits(hash);
        return (words[word(hash)] & bits) == bits;
    }

    private int word(long hash) {
        return (int) (((hash >>> Integer.SIZE) * words.length) >>> Integer.SIZE);
    }

    private static long bits(long hash) {
        long bits = 0;
        for (int i = 0; i < BITS_PER_KEY; i++) {
            bits |= 1L << (hash >>> (i * BITS_PER_CHOICE));
        }
        return bits;
    }
}
