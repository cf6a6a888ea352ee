package dev.freshet.records.spec;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The settings that tell dumps and reports from plain CSV. What is null is open: a file may show it, or be refused for
 * want of it.
 *
 * @param escapes whether a backslash protects the next character
 * @param quote what a field may be enclosed in, or {@link #NO_QUOTE}
 * @param nulls the unquoted words that mean NULL in every column
 * @param footer how many rows at the end are not data, empty ones not counted
 */
public record Dialect(
        @Nullable Boolean escapes,
        @Nullable Character quote,
        @Nullable List<String> nulls,
        @Nullable Integer footer) {
    public static final Dialect OPEN = new Dialect(null, null, null, null);
    public static final char NO_QUOTE = '\0';

    public List<String> nullWords() {
        return nulls == null ? List.of() : nulls;
    }

    public int footerRows() {
        return footer == null ? 0 : footer;
    }

    public Dialect withEscapes(boolean other) {
        return new Dialect(other, quote, nulls, footer);
    }

    public Dialect withQuote(char other) {
        return new Dialect(escapes, other, nulls, footer);
    }

    public Dialect withNullWord(String word) {
        List<String> words =
                Stream.concat(nullWords().stream(), Stream.of(word)).distinct().toList();
        return new Dialect(escapes, quote, words, footer);
    }

    public Dialect withFooter(int rows) {
        return new Dialect(escapes, quote, nulls, rows);
    }
}
