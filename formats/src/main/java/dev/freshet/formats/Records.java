package dev.freshet.formats;

import java.util.Arrays;
import java.util.BitSet;

/** Records that follow one another in a file, each with the line that it starts on. Only its maker adds to it. */
final class Records {
    static final int SHOWN_OF_OVERSIZED_BYTES = 1 << 10;

    private static final byte DOS_END_OF_FILE = 0x1A;

    private byte[] bytes = {};
    /** Record i lies from bounds[i] to bounds[i + 1], with its line end. */
    private final int[] bounds;

    private final long[] lines;
    private final BitSet quoted = new BitSet();
    private final boolean areLines;
    private int count;
    private boolean endsLine = true;
    private boolean oversized;

    Records(int capacity, boolean areLines) {
        this.areLines = areLines;
        bounds = new int[capacity + 1];
        lines = new long[capacity];
    }

    /** Stands for one record that is too long to hold, by its first bytes. */
    static Records oversized(byte[] beginning, long line, boolean endsLine) {
        Records records = new Records(1, true);
        records.add(beginning.length, line, endsLine, true);
        records.copyText(beginning, 0);
        records.oversized = true;
        return records;
    }

    void add(int length, long line, boolean hasLineEnd, boolean mayHaveQuote) {
        if (mayHaveQuote) {
            quoted.set(count);
        }
        lines[count] = line;
        bounds[count + 1] = bounds[count] + length;
        count++;
        endsLine = hasLineEnd;
    }

    /** Takes the text of all the records that were added. */
    void copyText(byte[] source, int from) {
        bytes = Arrays.copyOfRange(source, from, from + sizeInBytes() + ByteSearch.PADDING);
    }

    int count() {
        return count;
    }

    int sizeInBytes() {
        return bounds[count];
    }

    boolean endsLine() {
        return endsLine;
    }

    boolean mayHaveQuote(int record) {
        return quoted.get(record);
    }

    boolean isOversized() {
        return oversized;
    }

    byte[] bytes() {
        return bytes;
    }

    int start(int record) {
        return bounds[record];
    }

    /** Where the record's text ends, before its line end. */
    int end(int record) {
        int end = bounds[record + 1];
        if (!areLines) {
            return end;
        }
        while (end > bounds[record] && (bytes[end - 1] == '\n' || bytes[end - 1] == '\r')) {
            end--;
        }
        return end == bounds[record] + 1 && bytes[end - 1] == DOS_END_OF_FILE ? end - 1 : end;
    }

    long line(int record) {
        return lines[record];
    }
}
