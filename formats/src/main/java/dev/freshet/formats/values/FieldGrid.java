package dev.freshet.formats.values;

import dev.freshet.formats.input.ByteSearch;
import dev.freshet.formats.input.RecordBatch;
import java.util.Arrays;

/**
 * Where the fields of a run of plain records lie: records with as many fields as the header, and no quote. Such a run
 * can be read column by column, which the processor predicts far better than a row's changing types. It is reused.
 */
public final class FieldGrid {
    /** Few enough that their text stays in the processor's cache from one column to the next. */
    public static final int MOST_RECORDS = 128;

    public static final int MOST_FIELDS = 256;

    private static final int LONGEST_RECORD_BYTES = 16 << 10;

    private final byte delimiter;
    private final int perRecord;
    private final byte[] header;
    private final int[] starts = new int[MOST_RECORDS];
    private final int[] ends = new int[MOST_RECORDS];
    /** Those of all records in turn, with room for one more bitmap's. */
    private final int[] delimiters;

    private byte[] bytes = {};
    private int size;

    public FieldGrid(byte delimiter, int fields, byte[] header) {
        this.delimiter = delimiter;
        this.perRecord = fields - 1;
        this.header = header;
        this.delimiters = new int[MOST_RECORDS * perRecord + Long.SIZE];
    }

    /** Takes these records, unless one of them is not plain. */
    public boolean split(RecordBatch records, int from, int to) {
        bytes = records.bytes();
        size = to - from;
        for (int record = 0; record < size; record++) {
            starts[record] = records.start(from + record);
            ends[record] = records.end(from + record);
            if (records.mayHaveQuote(from + record) || !mayBeRow(starts[record], ends[record])) {
                return false;
            }
        }
        return !records.isOversized() && findDelimiters() == size * perRecord && eachRecordHasItsShare();
    }

    public int size() {
        return size;
    }

    public byte[] bytes() {
        return bytes;
    }

    public int start(int record, int field) {
        return field == 0 ? starts[record] : delimiters[record * perRecord + field - 1] + 1;
    }

    public int end(int record, int field) {
        return field == perRecord ? ends[record] : delimiters[record * perRecord + field];
    }

    /** Returns how many it found. It gives up once they are too many. */
    private int findDelimiters() {
        int end = ends[size - 1];
        int count = 0;
        for (int at = starts[0]; at < end && count <= size * perRecord; at += Long.SIZE) {
            for (long found = ByteSearch.bitmap(bytes, at, end, delimiter); found != 0; found &= found - 1) {
                delimiters[count++] = at + Long.numberOfTrailingZeros(found);
            }
        }
        return count;
    }

    /** A field too many in one record and one too few in another leave the total right. */
    private boolean eachRecordHasItsShare() {
        for (int record = 0; record < size; record++) {
            if (end(record, 0) < starts[record] || start(record, perRecord) > ends[record]) {
                return false;
            }
        }
        return true;
    }

    private boolean mayBeRow(int from, int to) {
        return to - from <= LONGEST_RECORD_BYTES
                && !isBlank(from, to)
                && !(to - from == header.length && Arrays.equals(bytes, from, to, header, 0, header.length));
    }

    private boolean isBlank(int from, int to) {
        int at = from;
        while (at < to && (bytes[at] == delimiter || bytes[at] == ' ')) {
            at++;
        }
        return at == to;
    }
}
