package dev.freshet.records.pack;

/** Bitmaps as bare arrays, which columns can share and loops can read without a bounds object between. */
public final class Bits {
    private Bits() {}

    public static long[] allocate(int bits) {
        return new long[words(bits)];
    }

    public static boolean get(long[] bitmap, int bit) {
        return (bitmap[bit >>> 6] & (1L << bit)) != 0;
    }

    public static void set(long[] bitmap, int bit) {
        bitmap[bit >>> 6] |= 1L << bit;
    }

    static void clear(long[] bitmap, int bit) {
        bitmap[bit >>> 6] &= ~(1L << bit);
    }

    static int words(int bits) {
        return (bits + Long.SIZE - 1) >>> 6;
    }
}
