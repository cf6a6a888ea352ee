package dev.freshet.formats.input;

/** Finds where each record of a file ends. It belongs to one thread, and remembers the record that it found last. */
public abstract class RecordScanner {
    /** The record goes on past the bytes at hand. */
    public static final int NEEDS_MORE = -1;
    /** Only what parts records is left of the file. */
    public static final int NO_RECORD = -2;

    /** Tells the size of the record at {@code from}. If too little of it is there to tell, any size past {@code to}. */
    public interface Sizes {
        int of(byte[] bytes, int from, int to);
    }

    protected final byte lineEnd;
    /** The line ends between the last record and this one's text. */
    protected int linesBefore;
    /** All the line ends from the last record's end through this one's. */
    protected int lineEnds;
    /** Whether the record holds a quote, where quotes mean anything. */
    protected boolean metQuote;

    protected RecordScanner(byte lineEnd) {
        this.lineEnd = lineEnd;
    }

    public static RecordScanner ofLines(byte lineEnd) {
        return new RecordScanner(lineEnd) {
            @Override
            public int findEnd(byte[] bytes, int from, int to, boolean nothingFollows) {
                lineEnds = 0;
                return endAtLine(ByteSearch.indexOf(bytes, from, to, lineEnd), to, nothingFollows);
            }
        };
    }

    /** Takes all the whole lines at hand for one record, and does not count them. */
    public static RecordScanner ofManyLines(byte lineEnd) {
        return new RecordScanner(lineEnd) {
            @Override
            public int findEnd(byte[] bytes, int from, int to, boolean nothingFollows) {
                int at = to - 1;
                while (at >= from && bytes[at] != lineEnd) {
                    at--;
                }
                return at >= from ? at : nothingFollows ? to : NEEDS_MORE;
            }
        };
    }

    /** Records that end where their sizes say. Each counts as a line, and its last byte as the line end. */
    public static RecordScanner ofSizes(Sizes sizes) {
        return new RecordScanner((byte) 0) {
            @Override
            public int findEnd(byte[] bytes, int from, int to, boolean nothingFollows) {
                lineEnds = 0;
                return endAtLine(Math.min(to, from + sizes.of(bytes, from, to) - 1), to, nothingFollows);
            }

            @Override
            public boolean findsLines() {
                return false;
            }
        };
    }

    /**
     * Where the last byte of the record at {@code from} is, which is usually a line end. If that is not before {@code
     * to}: {@code to} or {@link #NO_RECORD} where nothing follows, else {@link #NEEDS_MORE}.
     */
    public abstract int findEnd(byte[] bytes, int from, int to, boolean nothingFollows);

    /** Whether records are text, rather than runs of bytes with sizes. */
    public boolean findsLines() {
        return true;
    }

    /** Whether the record is an empty row. */
    public boolean isEmpty(byte[] bytes, int from, int to) {
        for (int at = from; at < to; at++) {
            if (!isFiller(bytes[at])) {
                return false;
            }
        }
        return true;
    }

    protected boolean isFiller(byte code) {
        return code >= 0 && code <= ' ';
    }

    /** The result for a record that ends with the line end at {@code at}, or has none before {@code to}. */
    protected final int endAtLine(int at, int to, boolean nothingFollows) {
        lineEnds += at < to ? 1 : 0;
        return at < to || nothingFollows ? at : NEEDS_MORE;
    }
}
