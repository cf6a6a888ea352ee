package dev.freshet.formats.delimited;

import dev.freshet.formats.input.FileSample;
import dev.freshet.formats.input.RecordAudit;
import dev.freshet.formats.input.RecordBatch;
import dev.freshet.formats.values.ColumnSlots;
import dev.freshet.formats.values.RecordCells;
import dev.freshet.records.spec.Dialect;
import dev.freshet.records.type.Utf8;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Takes up the settings that the first rows of delimited text plainly show, where the user has left them open. */
public final class DialectDetector {
    /** A value that any writer of CSV may quote, so that its quotes say nothing of the others. */
    private static final Pattern NEEDS_QUOTES =
            Pattern.compile("(?s)['\\s].*|.*\\s|.*[,;|\"\\p{Cntrl}].*|NULL|null|\\\\N");

    /** Writers that quote all text leave numbers, times and truths bare, which a column of text may hold too. */
    private static final Pattern NEVER_QUOTED = Pattern.compile("[-+]?\\d[-+\\d.:eE ]*|TRUE|FALSE|NULL|null|NA");

    private final FileSample sample;
    private final ColumnSlots slots;
    private final Dialect declared;
    private List<String> wordsShownNull = List.of();
    private CsvLayout layout;
    private Dialect dialect;

    public DialectDetector(FileSample sample, ColumnSlots slots, CsvLayout layout, Dialect declared) {
        this.sample = sample;
        this.slots = slots;
        this.layout = layout;
        this.declared = declared;
        this.dialect = declared;
    }

    /** Returns the settings with what was found, and tells of each finding. */
    public Dialect detect(Consumer<String> notices) {
        boolean nullsAreEscaped = false;
        if (dialect.escapes() == null || dialect.escapes()) {
            DialectClues clues = new DialectClues(layout.with(literalBackslashes()), slots);
            RecordBatch rows = rows();
            clues.noteBackslashes(rows, rows.asLatin1());
            DialectClues.Sightings nulls = clues.escapedNulls();
            nullsAreEscaped = nulls.inTypedColumn != DialectClues.NONE || nulls.inTextColumn != DialectClues.NONE;
            if (dialect.escapes() == null
                    && !dialect.nullWords().contains("\\N")
                    && nulls.inTypedColumn != DialectClues.NONE
                    && clues.loneBackslash == DialectClues.NONE) {
                adopt(dialect.withEscapes(true), layout.punctuation().withEscapes());
                notices.accept("line " + nulls.inTypedColumn + " has \\N for NULL, so it is read with escape: '\\'");
            }
        }
        if (dialect.quote() == null && quotesAreText(nullsAreEscaped)) {
            adopt(dialect.withQuote(Dialect.NO_QUOTE), layout.punctuation().withoutQuotes());
            if (!layout.punctuation().escapes() && !layout.isDrawnTable()) {
                notices.accept("each of its lines is a row, quotes and all, so it is read with quote: none");
            }
        }
        if (dialect.nulls() == null) {
            detectNullWords(notices);
        }
        return dialect;
    }

    /** The layout under the settings that were found. */
    public CsvLayout layout() {
        return layout;
    }

    /** Makes what refuses the file if its later rows show a setting that the first did not. */
    public RecordAudit audit() {
        return new DialectAudit(layout, slots, declared, dialect, wordsShownNull);
    }

    private boolean quotesAreText(boolean nullsAreEscaped) {
        boolean tabs = layout.delimiter() == '\t';
        RecordBatch rows = rows();
        if (layout.isDrawnTable()) {
            return true;
        } else if (layout.punctuation().escapes()) {
            // A dump quotes all of its text or none.
            return tabs ? !quotesAllText(rows) : nullsAreEscaped && !quotesAnyText(rows);
        } else if (!tabs) {
            return false;
        }
        DialectClues clues = new DialectClues(layout, slots);
        clues.noteQuotes(rows);
        return clues.mendedByNoQuotes != DialectClues.NONE && clues.areRowsWithoutQuotes(rows, 0, rows.count());
    }

    private void detectNullWords(Consumer<String> notices) {
        RecordBatch rows = rows();
        DialectClues clues = new DialectClues(layout, slots);
        boolean quotesByType = quotesByType(rows);
        List<String> words = Stream.concat(
                        DialectClues.NULL_WORDS.stream(),
                        quotesByType ? Stream.of(DialectClues.NOT_AVAILABLE) : Stream.empty())
                .toList();
        wordsShownNull = quotesByType || layout.isReport() ? words : List.of();
        for (String word : words) {
            clues.noteWord(word, rows, rows.asLatin1());
            DialectClues.Sightings seen = clues.sightings(word);
            boolean inText = seen.inTextColumn != DialectClues.NONE;
            if (seen.inTypedColumn != DialectClues.NONE
                    || (inText && (wordsShownNull.contains(word) || isAlsoQuoted(rows, word)))) {
                dialect = dialect.withNullWord(word);
                if (inText) {
                    notices.accept("it writes " + word + " for no value, so it is read with nulls: [\"" + word + "\"]");
                }
            }
        }
    }

    /** Whether all text is quoted because it is text, and not for what it holds. */
    private boolean quotesByType(RecordBatch rows) {
        return rows.nextWithQuote(0) >= 0
                && anyText(rows, (cells, cell) -> isQuoted(cells, cell) && !matches(NEEDS_QUOTES, cells, cell))
                && !anyText(rows, (cells, cell) -> !isQuoted(cells, cell) && !matches(NEVER_QUOTED, cells, cell));
    }

    /** A writer that has the word both with quotes and without means two things by it. */
    private boolean isAlsoQuoted(RecordBatch rows, String word) {
        return anyText(rows, (cells, cell) -> isQuoted(cells, cell) && cells.is(cell, word));
    }

    private static boolean matches(Pattern pattern, RecordCells cells, int cell) {
        return pattern.matcher(Utf8.show(cells.bytes(cell), cells.start(cell), cells.end(cell)))
                .matches();
    }

    private boolean quotesAllText(RecordBatch rows) {
        return quotesAnyText(rows) && !anyText(rows, (cells, cell) -> !isQuoted(cells, cell));
    }

    private boolean quotesAnyText(RecordBatch rows) {
        return anyText(rows, DialectDetector::isQuoted);
    }

    private boolean anyText(RecordBatch rows, BiPredicate<RecordCells, Integer> test) {
        boolean[] found = {false};
        layout.forEachRow(rows, (cells, record) -> {
            for (int slot = 0; slot < slots.columns(); slot++) {
                int cell = layout.cellOf(slot);
                found[0] = found[0] || (slots.type(slot).isText() && cells.hasValue(cell) && test.test(cells, cell));
            }
        });
        return found[0];
    }

    private static boolean isQuoted(RecordCells cells, int cell) {
        return cells.form(cell) == RecordCells.Form.QUOTED;
    }

    private CsvPunctuation literalBackslashes() {
        return CsvPunctuation.of(sample.lineEnd(), layout.delimiter(), dialect.withEscapes(false));
    }

    private void adopt(Dialect found, CsvPunctuation punctuation) {
        dialect = found;
        layout = layout.with(punctuation);
    }

    private RecordBatch rows() {
        return sample.records(layout.scanner(), layout.start());
    }
}
