package dev.freshet.formats.delimited;

import dev.freshet.formats.input.ByteSearch;
import dev.freshet.formats.input.RecordScanner;

/**
 * Finds where a record ends: at the first line end that is neither escaped nor inside a quoted field.
 *
 * <p>A quote that never closes, or closes in the middle of a field, must not swallow the rows after it. Its record
 * ends with the line on which the quote opened, and is refused when it is split.
 */
final class CsvScanner extends RecordScanner {
    private final byte delimiter;
    /** The line end again, where quotes mean nothing. */
    private final byte quote;

    private final boolean escapes;
    private int recordStart;

    CsvScanner(CsvPunctuation punctuation) {
        super(punctuation.lineEnd());
        this.delimiter = punctuation.delimiter();
        this.quote = punctuation.quotes() ? punctuation.quote() : lineEnd;
        this.escapes = punctuation.escapes();
    }

    @Override
    public int findEnd(byte[] bytes, int from, int to, boolean nothingFollows) {
        recordStart = ByteSearch.skipNuls(bytes, from, to);
        lineEnds = 0;
        int at = next(bytes, recordStart, to, quote);
        // A record that starts with NULs needs the splitter as much as one with a quote does.
        metQuote = recordStart > from || (at < to && bytes[at] != lineEnd);
        while (at < to && bytes[at] != lineEnd) {
            at = next(bytes, opensField(bytes, at) ? skipQuoted(bytes, at, to, nothingFollows) : at + 1, to, quote);
        }
        return endAtLine(at, to, nothingFollows);
    }

    @Override
    protected boolean isFiller(byte code) {
        return code == delimiter || super.isFiller(code);
    }

    /** The next line end or {@code other} that is not escaped. Counts the line ends that are. */
    private int next(byte[] bytes, int from, int to, byte other) {
        int at = ByteSearch.indexOfEither(bytes, from, to, lineEnd, other);
        while (escapes && at < to && isEscaped(bytes, at)) {
            lineEnds += bytes[at] == lineEnd ? 1 : 0;
            at = ByteSearch.indexOfEither(bytes, at + 1, to, lineEnd, other);
        }
        return at;
    }

    private boolean isEscaped(byte[] bytes, int index) {
        // One backslash protects both bytes of a Windows line end.
        int first = bytes[index] == '\n' && index > recordStart && bytes[index - 1] == '\r' ? index - 1 : index;
        int at = first;
        while (at > recordStart && bytes[at - 1] == CsvPunctuation.BACKSLASH) {
            at--;
        }
        return (first - at) % 2 == 1;
    }

    private boolean opensField(byte[] bytes, int quoteAt) {
        int at = quoteAt;
        while (at > recordStart && bytes[at - 1] == ' ' && delimiter != ' ') {
            at--;
        }
        return at == recordStart || (bytes[at - 1] == delimiter && !(escapes && isEscaped(bytes, at - 1)));
    }

    private int skipQuoted(byte[] bytes, int opening, int to, boolean nothingFollows) {
        int lineEndsOutside = lineEnds;
        int at = next(bytes, opening + 1, to, quote);
        while (at < to && (bytes[at] == lineEnd || (at + 1 < to && bytes[at + 1] == quote))) {
            lineEnds += bytes[at] == lineEnd ? 1 : 0;
            at = next(bytes, at + (bytes[at] == lineEnd ? 1 : 2), to, quote);
        }
        int after = at == to ? to : delimiter == ' ' ? at + 1 : ByteSearch.skipSpaces(bytes, at + 1, to);
        if (after == to && !nothingFollows) {
            return to;
        }
        if (at < to && (after == to || bytes[after] == delimiter || bytes[after] == '\n' || bytes[after] == '\r')) {
            return after;
        }
        lineEnds = lineEndsOutside;
        return next(bytes, opening, to, lineEnd);
    }
}
