package dev.freshet.records.bytes;

import java.util.Arrays;

/**
 * Numbers distinct byte strings from 0, in order of arrival, so that what belongs to each can sit in plain arrays. It
 * is written by hand because library maps need an object for each key.
 */
public final class KeyIndex {
    public static final int ABSENT = -1;

    private static final int INITIAL_KEYS = 16;
    private static final long MIXER = 0x9E3779B97F4A7C15L;

    private final ByteWriter keys = new ByteWriter();
    private int[] ends = new int[INITIAL_KEYS];
    /** Open addressing, at most half full. A slot holds a key's hash above its number plus one, or zero. */
    private long[] slots = new long[2 * INITIAL_KEYS];

    private int size;

    public int size() {
        return size;
    }

    public long sizeInBytes() {
        return keys.array().length + (long) ends.length * Integer.BYTES + (long) slots.length * Long.BYTES;
    }

    /** The key's number, which equals the previous {@link #size()} if the key is new. */
    public int add(ByteWriter key) {
        return add(key.array(), key.size());
    }

    public int add(byte[] key, int length) {
        int hash = (int) hash(key, length);
        int slot = probe(key, length, hash);
        if (slots[slot] != 0) {
            return (int) slots[slot] - 1;
        }
        ends[size++] = keys.write(key, 0, length).size();
        slots[slot] = (long) hash << Integer.SIZE | size;
        if (size == ends.length) {
            grow();
        }
        return size - 1;
    }

    /** The key's number, or {@link #ABSENT}. */
    public int find(byte[] key, int length) {
        return (int) slots[probe(key, length, (int) hash(key, length))] - 1;
    }

    public byte[] key(int number) {
        return Arrays.copyOfRange(keys.array(), start(number), ends[number]);
    }

    /** Forgets all keys and keeps the memory. */
    public void clear() {
        if (size > 0) {
            Arrays.fill(slots, 0);
            keys.clear();
            size = 0;
        }
    }

    private int start(int number) {
        return number == 0 ? 0 : ends[number - 1];
    }

    private int probe(byte[] key, int length, int hash) {
        int mask = slots.length - 1;
        int slot = hash & mask;
        for (long found = slots[slot]; found != 0; found = slots[slot]) {
            int number = (int) found - 1;
            if ((int) (found >>> Integer.SIZE) == hash
                    && equals(keys.array(), start(number), ends[number], key, length)) {
                break;
            }
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    /** Whether the stored bytes are the key. Most keys are short, and compared sooner than the JDK has checked ranges. */
    public static boolean equals(byte[] stored, int from, int to, byte[] key, int length) {
        return length < Long.BYTES
                ? to - from == length && tail(stored, from, length) == tail(key, 0, length)
                : Arrays.equals(stored, from, to, key, 0, length);
    }

    private void grow() {
        ends = Arrays.copyOf(ends, 2 * ends.length);
        long[] old = slots;
        slots = new long[2 * old.length];
        int mask = slots.length - 1;
        for (long entry : old) {
            if (entry != 0) {
                int slot = (int) (entry >>> Integer.SIZE) & mask;
                while (slots[slot] != 0) {
                    slot = (slot + 1) & mask;
                }
                slots[slot] = entry;
            }
        }
    }

    /** Quick and well mixed. It may change between releases, so it must not be stored. */
    public static long hash(byte[] key, int length) {
        long hash = length;
        int at = 0;
        for (; at <= length - Long.BYTES; at += Long.BYTES) {
            hash = mix(hash ^ LittleEndian.getLong(key, at));
        }
        return mix(mix(hash ^ tail(key, at, length - at)));
    }

    /** Fewer than eight bytes as a number. */
    private static long tail(byte[] bytes, int from, int count) {
        if (from <= bytes.length - Long.BYTES) {
            return LittleEndian.getLong(bytes, from) & ((1L << (Byte.SIZE * count)) - 1);
        }
        long tail = 0;
        for (int i = 0; i < count; i++) {
            tail |= (bytes[from + i] & 0xFFL) << (Byte.SIZE * i);
        }
        return tail;
    }

    private static long mix(long bits) {
        long product = bits * MIXER;
        return product ^ (product >>> Integer.SIZE);
    }
}
