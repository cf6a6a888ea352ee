package dev.freshet.formats.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.freshet.records.type.Utf8;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Records that follow one another in a file, each with the line that it starts on. Only its maker adds to it. */
public final class RecordBatch {
    public static final int SHOWN_OF_OVERSIZED_BYTES = 1 << 10;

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
    /** Null until it is asked for. Threads that race to work it out find the same. */
    private @Nullable Boolean utf8;

    RecordBatch(int capacity, boolean areLines) {
        this.areLines = areLines;
        bounds = new int[capacity + 1];
        lines = new long[capacity];
    }

    /** Stands for one record that is too long to hold, by its first bytes. */
    static RecordBatch oversized(byte[] beginning, long line, boolean endsLine) {
        RecordBatch records = new RecordBatch(1, true);
        records.add(beginning.length, line, endsLine, true);
        records.copyText(beginning, 0);
        records.oversized = true;
        return records;
    }

    public void add(int length, long line, boolean hasLineEnd, boolean mayHaveQuote) {
        if (mayHaveQuote) {
            quoted.set(count);
        }
        lines[count] = line;
        bounds[count + 1] = bounds[count] + length;
        count++;
        endsLine = hasLineEnd;
    }

    /** The first whole records of a text, from a position in it on. */
    static RecordBatch scan(
            RecordScanner scanner, byte[] text, FilePosition from, int to, boolean nothingFollows, int most) {
        RecordBatch records = new RecordBatch(most, scanner.findsLines());
        long line = from.line();
        int at = (int) from.offset();
        while (at < to && records.count() < most) {
            int end = scanner.findEnd(text, at, to, nothingFollows);
            if (end < 0) {
                break;
            }
            records.add(Math.min(end + 1, to) - at, line + scanner.linesBefore, end < to, scanner.metQuote);
            line += scanner.lineEnds;
            at = end + 1;
        }
        records.copyText(text, (int) from.offset());
        return records;
    }

    /** The text of some of these records, as another scanner parts it. */
    public RecordBatch rescan(RecordScanner scanner, int first, int end) {
        int most = 1;
        for (int at = bounds[first]; at < bounds[end]; at++) {
            most += bytes[at] == scanner.lineEnd ? 1 : 0;
        }
        return scan(
                scanner,
                bytes,
                new FilePosition(bounds[first], first < count ? lines[first] : 1),
                bounds[end],
                true,
                most);
    }

    /** Forgets all but the first records. */
    public void truncate(int kept) {
        endsLine |= kept < count;
        count = kept;
    }

    /** Takes the text of all the records that were added. */
    void copyText(byte[] source, int from) {
        bytes = Arrays.copyOfRange(source, from, from + sizeInBytes() + ByteSearch.PADDING);
    }

    public int count() {
        return count;
    }

    public int sizeInBytes() {
        return bounds[count];
    }

    public boolean endsLine() {
        return endsLine;
    }

    public boolean mayHaveQuote(int record) {
        return quoted.get(record);
    }

    /** The first record from this one on that may have a quote, else -1. */
    public int nextWithQuote(int record) {
        int next = quoted.nextSetBit(record);
        return next < count ? next : -1;
    }

    public boolean spansLines(int record) {
        return ByteSearch.indexOfEither(bytes, start(record), end(record), (byte) '\n', (byte) '\r') < end(record);
    }

    /** The record that holds the byte at an index, or their count if it lies past them. */
    public int recordAt(int index) {
        int found = Arrays.binarySearch(bounds, 0, count + 1, index);
        return found >= 0 ? found : -found - 2;
    }

    public boolean isUtf8() {
        Boolean known = utf8;
        if (known == null) {
            known = Utf8.isValid(bytes, 0, sizeInBytes());
            utf8 = known;
        }
        return known;
    }

    /** All the text, with a character for each byte. */
    public String asLatin1() {
        return new String(bytes, 0, sizeInBytes(), ISO_8859_1);
    }

    public boolean isOversized() {
        return oversized;
    }

    public byte[] bytes() {
        return bytes;
    }

    public int start(int record) {
        return bounds[record];
    }

    /** Where the record's text ends, before its line end. */
    public int end(int record) {
        int end = bounds[record + 1];
        if (!areLines) {
            return end;
        }
        while (end > bounds[record] && (bytes[end - 1] == '\n' || bytes[end - 1] == '\r')) {
            end--;
        }
        return end == bounds[record] + 1 && bytes[end - 1] == DOS_END_OF_FILE ? end - 1 : end;
    }

    public long line(int record) {
        return lines[record];
    }
}
