package dev.freshet.records.type;

/** The sizes that every part of Freshet holds rows to. */
public final class Limits {
    public static final int MAX_COLUMNS = 1_000;

    /** The values of one row together. */
    public static final int MAX_ROW_BYTES = 8 << 20;

    public static final int MAX_PACK_ROWS = 1 << 16;

    /** Rows times columns of one encoded pack: what bounds the memory that decoding it takes. */
    public static final int MAX_PACK_VALUES = 1 << 21;

    private Limits() {}

    /** The most rows that an encoded pack of this many columns may hold. */
    public static int maxPackRows(int columns) {
        return Math.min(MAX_PACK_ROWS, MAX_PACK_VALUES / Math.max(1, columns));
    }
}
