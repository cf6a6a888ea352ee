package dev.freshet.formats.delimited;

import dev.freshet.formats.input.Records;
import dev.freshet.formats.input.Sample;
import dev.freshet.formats.values.Cells;
import dev.freshet.formats.values.Slots;
import dev.freshet.records.spec.Dialect;
import java.util.function.BiPredicate;
import java.util.function.Consumer;

/** Takes up the settings that the first rows of delimited text plainly show, where the user has left them open. */
public final class DialectDetector {
    private final Sample sample;
    private final Slots slots;
    private CsvLayout layout;
    private Dialect dialect;

    public DialectDetector(Sample sample, Slots slots, CsvLayout layout, Dialect declared) {
        this.sample = sample;
        this.slots = slots;
        this.layout = layout;
        this.dialect = declared;
    }

    /** Returns the settings with what was found, and tells of each finding. */
    public Dialect detect(Consumer<String> notices) {
        boolean nullsAreEscaped = false;
        if (dialect.escapes() == null || dialect.escapes()) {
            DialectClues clues = new DialectClues(layout.with(literalBackslashes()), slots);
            Records rows = rows();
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
            if (!layout.punctuation().escapes()) {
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

    private boolean quotesAreText(boolean nullsAreEscaped) {
        boolean tabs = layout.delimiter() == '\t';
        Records rows = rows();
        if (layout.punctuation().escapes()) {
            // A dump quotes all of its text or none.
            return tabs ? !quotesAllText(rows, "") : nullsAreEscaped && !quotesAnyText(rows);
        } else if (!tabs) {
            return false;
        }
        DialectClues clues = new DialectClues(layout, slots);
        clues.noteQuotes(rows);
        return clues.mendedByNoQuotes != DialectClues.NONE && clues.areRowsWithoutQuotes(rows, 0, rows.count());
    }

    private void detectNullWords(Consumer<String> notices) {
        Records rows = rows();
        DialectClues clues = new DialectClues(layout, slots);
        for (String word : DialectClues.NULL_WORDS) {
            clues.noteWord(word, rows, rows.asLatin1());
            DialectClues.Sightings seen = clues.sightings(word);
            boolean inText = seen.inTextColumn != DialectClues.NONE;
            if (seen.inTypedColumn != DialectClues.NONE
                    || (inText && (layout.isReport() || quotesAllText(rows, word)))) {
                dialect = dialect.withNullWord(word);
                if (inText) {
                    notices.accept("it writes " + word + " for no value, so it is read with nulls: [\"" + word + "\"]");
                }
            }
        }
    }

    /** Whether there are quoted values in text columns, and no unquoted one but this word. */
    private boolean quotesAllText(Records rows, String word) {
        return quotesAnyText(rows) && !anyText(rows, (cells, cell) -> !isQuoted(cells, cell) && !cells.is(cell, word));
    }

    private boolean quotesAnyText(Records rows) {
        return anyText(rows, DialectDetector::isQuoted);
    }

    private boolean anyText(Records rows, BiPredicate<Cells, Integer> test) {
        boolean[] found = {false};
        layout.forEachRow(rows, (cells, record) -> {
            for (int slot = 0; slot < slots.columns(); slot++) {
                int cell = layout.cellOf(slot);
                found[0] |= slots.type(slot).isText() && cells.hasValue(cell) && test.test(cells, cell);
            }
        });
        return found[0];
    }

    private static boolean isQuoted(Cells cells, int cell) {
        return cells.form(cell) == Cells.Form.QUOTED;
    }

    private Punctuation literalBackslashes() {
        return Punctuation.of(sample.lineEnd(), layout.delimiter(), dialect.withEscapes(false));
    }

    private void adopt(Dialect found, Punctuation punctuation) {
        dialect = found;
        layout = layout.with(punctuation);
    }

    private Records rows() {
        return sample.records(layout.scanner(), layout.start());
    }
}
