package dev.freshet.records.pack;

import org.jspecify.annotations.Nullable;

/** The arrays behind one or more columns. Its identity lets a memory budget count what is shared only once. */
public final class Storage {
    static final long[] NO_LONGS = {};
    static final int[] NO_OFFSETS = {};
    static final byte[] NO_BYTES = {};

    /** Zero where the value is NULL. */
    final long[] longs;
    /** Value i lies from offsets[i] to offsets[i + 1] in bytes, and is empty where it is NULL. */
    final int[] offsets;

    final byte[] bytes;
    final long @Nullable [] nulls;

    /** See {@link Column#isCheckedJson}. */
    final boolean checkedJson;

    Storage(long[] longs, int[] offsets, byte[] bytes, long @Nullable [] nulls) {
        this(longs, offsets, bytes, nulls, false);
    }

    Storage(long[] longs, int[] offsets, byte[] bytes, long @Nullable [] nulls, boolean checkedJson) {
        this.checkedJson = checkedJson;
        this.longs = longs;
        this.offsets = offsets;
        this.bytes = bytes;
        this.nulls = nulls;
    }

    public long sizeInBytes() {
        long words = (long) longs.length + (nulls == null ? 0 : nulls.length);
        return words * Long.BYTES + (long) offsets.length * Integer.BYTES + bytes.length;
    }
}
