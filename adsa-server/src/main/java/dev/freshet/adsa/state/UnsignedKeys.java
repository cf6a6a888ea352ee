package dev.freshet.adsa.state;

import java.util.Arrays;

/** Arithmetic on keys that are ordered as unsigned bytes. */
final class UnsignedKeys {
    private UnsignedKeys() {}

    /** The least key that follows this one. */
    static byte[] next(byte[] key) {
        return Arrays.copyOf(key, key.length + 1);
    }

    /** The least key that follows all keys with this prefix. */
    static byte[] afterPrefix(byte[] prefix) {
        int length = prefix.length;
        while (prefix[length - 1] == (byte) 0xFF) {
            length--;
        }
        byte[] end = Arrays.copyOf(prefix, length);
        end[length - 1]++;
        return end;
    }
}
