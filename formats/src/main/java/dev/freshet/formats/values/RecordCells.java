package dev.freshet.formats.values;

import dev.freshet.formats.input.ByteSearch;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.type.Utf8;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The values of one record, as places in its bytes or, where they had to be unescaped, in a buffer. It is reused. */
public final class RecordCells {
    /** How a value was written. */
    public enum Form {
        /** Without quotes. If it is empty, it is NULL. */
        BARE,
        QUOTED,
        /** As a JSON number, JSON for a json column, or a binary field, whose spelling depends on no country and no setting. */
        CANONICAL,
        /** As JSON that has been checked, and is in the form in which it is stored. */
        STORED_JSON,
        /** Not as text, but as the long that its column holds. */
        LONG
    }

    private static final int FIRST_CAPACITY = 32;

    private final ByteWriter unescaped = new ByteWriter();
    private byte[] record = {};
    private int[] starts = new int[FIRST_CAPACITY];
    private int[] ends = new int[FIRST_CAPACITY];
    private Form[] forms = new Form[FIRST_CAPACITY];
    private boolean[] buffered = new boolean[FIRST_CAPACITY];
    private long[] longs = new long[FIRST_CAPACITY];
    private int count;

    /** Starts on a record, with so many cells that are NULL until they are set. */
    public void reset(byte[] recordBytes, int nullCells) {
        record = recordBytes;
        unescaped.clear();
        count = 0;
        while (count < nullCells) {
            set(count, 0, 0, Form.BARE);
        }
    }

    /** Sets a cell, or adds the next one, to a part of the record. */
    public void set(int cell, int from, int to, Form form) {
        if (cell == starts.length) {
            grow();
        }
        starts[cell] = from;
        ends[cell] = to;
        buffered[cell] = false;
        // It seldom changes from row to row, and storing a reference costs a write barrier.
        if (forms[cell] != form) {
            forms[cell] = form;
        }
        count = Math.max(count, cell + 1);
    }

    /** Sets a cell to a value that is known to be of its column's type. */
    public void setLong(int cell, long value) {
        set(cell, 0, 0, Form.LONG);
        longs[cell] = value;
    }

    long getLong(int cell) {
        return longs[cell];
    }

    public ByteWriter buffer() {
        return unescaped;
    }

    /** Sets a cell to what was written to the {@link #buffer} from {@code from} on. */
    public void setBuffered(int cell, int from, Form form) {
        set(cell, from, unescaped.size(), form);
        buffered[cell] = true;
    }

    /** Sets a cell to another spelling of its value. */
    public void setText(int cell, String text, Form form) {
        int from = unescaped.size();
        Utf8.write(text, unescaped);
        setBuffered(cell, from, form);
    }

    public int count() {
        return count;
    }

    public byte[] bytes(int cell) {
        return buffered[cell] ? unescaped.array() : record;
    }

    public int start(int cell) {
        return starts[cell];
    }

    public int end(int cell) {
        return ends[cell];
    }

    public Form form(int cell) {
        return forms[cell];
    }

    public boolean has(int cell) {
        return cell >= 0 && cell < count;
    }

    /** Whether the record has such a cell, with more than spaces in it. */
    public boolean hasValue(int cell) {
        return has(cell) && ByteSearch.skipSpaces(bytes(cell), start(cell), end(cell)) < end(cell);
    }

    /** Whether the record is an empty row. A quoted empty string is a value. */
    public boolean areEmpty() {
        for (int cell = 0; cell < count; cell++) {
            if (hasValue(cell) || form(cell) != Form.BARE) {
                return false;
            }
        }
        return true;
    }

    /** The cell without the spaces around it, for code that is not in a hurry. */
    public String stripped(int cell) {
        return Utf8.show(bytes(cell), start(cell), end(cell))
                .replace('\u00A0', ' ')
                .replace('\u202F', ' ')
                .replace('\uFEFF', ' ')
                .strip();
    }

    public List<String> allStripped() {
        return IntStream.range(0, count).mapToObj(this::stripped).toList();
    }

    /** Whether the cell holds just this word of ASCII, but for spaces before it. */
    public boolean is(int cell, String word) {
        int from = ByteSearch.skipSpaces(bytes(cell), start(cell), end(cell));
        return end(cell) - from == word.length() && stripped(cell).equals(word);
    }

    private void grow() {
        int capacity = starts.length * 2;
        starts = Arrays.copyOf(starts, capacity);
        ends = Arrays.copyOf(ends, capacity);
        longs = Arrays.copyOf(longs, capacity);
        forms = Arrays.copyOf(forms, capacity);
        buffered = Arrays.copyOf(buffered, capacity);
    }
}
