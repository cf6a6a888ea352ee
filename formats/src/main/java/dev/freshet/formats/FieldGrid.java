package dev.freshet.formats;

import java.util.Arrays;

/**
 * Where the fields of a run of plain records lie: records with as many fields as the header, and no quote. Such a run
 * can be read column by column, which the processor predicts far better than a row's changing types. It is reused.
 */
final class FieldGrid {
    /** Few enough that their text stays in the processor's cache from one column to the next. */
    static final int MOST_RECORDS = 128;

    static final int MOST_FIELDS = 256;

    private static final int LONGEST_RECORD_BYTES = 16 << 10;

    private final byte delimiter;
    private final int fields;
    private final byte[] header;
    /** For each record, the place before it, each of its delimiters, and its end. */
    private final int[] bounds;

    private byte[] bytes = {};
    private int size;

    FieldGrid(byte delimiter, int fields, byte[] header) {
        this.delimiter = delimiter;
        this.fields = fields;
        this.header = header;
        this.bounds = new int[MOST_RECORDS * (fields + 1) + Long.SIZE];
    }

    /** Takes these records, unless one of them is not plain. */
    boolean split(Records records, int from, int to) {
        bytes = records.bytes();
        size = 0;
        for (int record = from; record < to; record++, size++) {
            if (records.mayHaveQuote(record) || !add(records.start(record), records.end(record))) {
                return false;
            }
        }
        return !records.isOversized();
    }

    int size() {
        return size;
    }

    byte[] bytes() {
        return bytes;
    }

    int start(int record, int field) {
        return bounds[record * (fields + 1) + field] + 1;
    }

    int end(int record, int field) {
        return bounds[record * (fields + 1) + field + 1];
    }

    private boolean add(int from, int to) {
        if (to - from > LONGEST_RECORD_BYTES
                || isBlank(from, to)
                || (to - from == header.length && Arrays.equals(bytes, from, to, header, 0, header.length))) {
            return false;
        }
        int next = size * (fields + 1);
        int last = next + fields;
        bounds[next++] = from - 1;
        for (int at = from; at < to && next <= last; at += Long.SIZE) {
            for (long found = ByteSearch.bitmap(bytes, at, to, delimiter); found != 0; found &= found - 1) {
                bounds[next++] = at + Long.numberOfTrailingZeros(found);
            }
        }
        bounds[last] = to;
        return next == last;
    }

    private boolean isBlank(int from, int to) {
        int at = from;
        while (at < to && (bytes[at] == delimiter || bytes[at] == ' ')) {
            at++;
        }
        return at == to;
    }
}
