package dev.freshet.formats;

import org.jspecify.annotations.Nullable;

/**
 * Finds where a record ends: at the first line end that is not inside a quoted field.
 *
 * <p>A quote that never closes, or closes in the middle of a field, must not swallow the rows after it. Its record
 * ends with the line on which the quote opened, and is refused when it is split.
 *
 * <p>Records that are no lines end where their sizes say, and their last byte counts as their line end.
 */
final class RecordScanner {
    /** Tells the size of the record at {@code from}. If too little of it is there to tell, any size past {@code to}. */
    interface Sizes {
        int of(byte[] bytes, int from, int to);
    }

    static final int NEEDS_MORE = -1;
    static final byte QUOTE = '"';

    private final byte lineEnd;
    private final byte delimiter;
    /** The line end again, where quotes mean nothing. */
    private final byte quote;

    private final @Nullable Sizes sizes;
    private int quotedLineEnds;
    private boolean metQuote;

    private RecordScanner(byte lineEnd, byte delimiter, byte quote, @Nullable Sizes sizes) {
        this.sizes = sizes;
        this.lineEnd = lineEnd;
        this.delimiter = delimiter;
        this.quote = quote;
    }

    static RecordScanner ofLines(byte lineEnd) {
        return new RecordScanner(lineEnd, lineEnd, lineEnd, null);
    }

    static RecordScanner ofFields(byte lineEnd, byte delimiter) {
        return new RecordScanner(lineEnd, delimiter, QUOTE, null);
    }

    static RecordScanner ofSizes(Sizes sizes) {
        return new RecordScanner(QUOTE, QUOTE, QUOTE, sizes);
    }

    boolean findsLines() {
        return sizes == null;
    }

    byte lineEnd() {
        return lineEnd;
    }

    /** The line ends within the record that was found last. */
    int quotedLineEnds() {
        return quotedLineEnds;
    }

    /** Whether the record that was found last holds a quote, where quotes mean anything. */
    boolean metQuote() {
        return metQuote;
    }

    /**
     * Where the line end after the record at {@code from} is. If there is none before {@code to}: {@code to} where
     * nothing follows, else {@link #NEEDS_MORE}.
     */
    int findEnd(byte[] bytes, int from, int to, boolean nothingFollows) {
        if (sizes != null) {
            int last = from + sizes.of(bytes, from, to) - 1;
            return last < to ? last : nothingFollows ? to : NEEDS_MORE;
        }
        quotedLineEnds = 0;
        int at = ByteSearch.indexOfEither(bytes, from, to, lineEnd, quote);
        metQuote = at < to && bytes[at] != lineEnd;
        while (at < to && bytes[at] != lineEnd) {
            int next = opensField(bytes, from, at) ? skipQuoted(bytes, at, to, nothingFollows) : at + 1;
            at = ByteSearch.indexOfEither(bytes, next, to, lineEnd, quote);
        }
        return at < to || nothingFollows ? at : NEEDS_MORE;
    }

    private boolean opensField(byte[] bytes, int recordStart, int quoteAt) {
        int at = quoteAt;
        while (at > recordStart && bytes[at - 1] == ' ' && delimiter != ' ') {
            at--;
        }
        return at == recordStart || bytes[at - 1] == delimiter;
    }

    private int skipQuoted(byte[] bytes, int opening, int to, boolean nothingFollows) {
        int lineEnds = 0;
        int at = ByteSearch.indexOfEither(bytes, opening + 1, to, lineEnd, quote);
        while (at < to && (bytes[at] == lineEnd || (at + 1 < to && bytes[at + 1] == quote))) {
            lineEnds += bytes[at] == lineEnd ? 1 : 0;
            at = ByteSearch.indexOfEither(bytes, at + (bytes[at] == lineEnd ? 1 : 2), to, lineEnd, quote);
        }
        int after = at == to ? to : delimiter == ' ' ? at + 1 : ByteSearch.skipSpaces(bytes, at + 1, to);
        if (after == to && !nothingFollows) {
            return to;
        }
        if (at < to && (after == to || bytes[after] == delimiter || bytes[after] == '\n' || bytes[after] == '\r')) {
            quotedLineEnds += lineEnds;
            return after;
        }
        return ByteSearch.indexOf(bytes, opening, to, lineEnd);
    }
}
