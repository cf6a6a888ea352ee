package dev.freshet.formats.values;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Collection;
import java.util.Set;

/** The words that stand for NULL in a file. */
public final class NullWords {
    /** What databases export for NULL. They need no setting, except in a text column, where they may be text. */
    public static final Set<String> USUAL = Set.of("", "NULL", "null", "\\N");

    private final byte[][] words;

    public NullWords(Collection<String> words) {
        this.words = words.stream().map(word -> word.getBytes(UTF_8)).toArray(byte[][]::new);
    }

    public boolean isEmpty() {
        return words.length == 0;
    }

    public boolean contains(byte[] bytes, int from, int to) {
        for (byte[] word : words) {
            if (word.length == to - from && Arrays.equals(word, 0, word.length, bytes, from, to)) {
                return true;
            }
        }
        return false;
    }

    public boolean contains(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return contains(bytes, 0, bytes.length);
    }
}
