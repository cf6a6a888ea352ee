package dev.freshet.formats.delimited;

import dev.freshet.formats.input.RecordScanner;
import dev.freshet.formats.values.RecordSplitter;
import dev.freshet.records.spec.Dialect;
import java.util.Objects;

/**
 * What parts and protects the fields of delimited text.
 *
 * @param quote {@link #NO_QUOTE} where all quotes are text
 * @param escapes whether a backslash protects the byte after it
 */
public record CsvPunctuation(byte lineEnd, byte delimiter, byte quote, boolean escapes, Padding padding) {
    static final byte NO_QUOTE = (byte) Dialect.NO_QUOTE;
    static final byte BACKSLASH = '\\';

    /** Which spaces around an unquoted value are not a part of it. */
    public enum Padding {
        NONE,
        /** One after each delimiter, as people type it. */
        AFTER_DELIMITER,
        /** All of them, as where a report lines its columns up. */
        ALIGNED
    }

    /** As the settings say, and otherwise as RFC 4180 does. */
    public static CsvPunctuation of(byte lineEnd, byte delimiter, Dialect dialect) {
        return new CsvPunctuation(
                lineEnd,
                delimiter,
                (byte) Objects.requireNonNullElse(dialect.quote(), '"').charValue(),
                Objects.requireNonNullElse(dialect.escapes(), false),
                Padding.NONE);
    }

    public RecordScanner scanner() {
        return new CsvScanner(this);
    }

    public RecordSplitter splitter() {
        return escapes ? new EscapedSplitter(this) : new CsvSplitter(this);
    }

    boolean quotes() {
        return quote != NO_QUOTE;
    }

    CsvPunctuation withoutQuotes() {
        return new CsvPunctuation(lineEnd, delimiter, NO_QUOTE, escapes, padding);
    }

    CsvPunctuation withEscapes() {
        return new CsvPunctuation(lineEnd, delimiter, quote, true, padding);
    }

    public CsvPunctuation with(Padding other) {
        return new CsvPunctuation(lineEnd, delimiter, quote, escapes, other);
    }
}
